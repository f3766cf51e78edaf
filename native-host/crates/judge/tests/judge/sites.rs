//! Which origins belong together.

use mimic_judge::route::same_site;

#[test]
fn a_site_is_a_registered_domain_or_else_one_host() {
    for (a, b, expected) in [
        ("https://app.example.com", "wss://api.eu.example.com:8443", true),
        ("https://example.com.", "https://www.example.com", true),
        ("https://example.com", "https://example.org", false),
        ("https://app.example.co.uk", "https://api.example.co.uk", true),
        ("https://shop.co.uk", "https://tracker.co.uk", false),
        ("https://ann.github.io", "https://bo.github.io", false),
        ("http://crm.office.internal", "http://api.office.internal", true),
        ("http://localhost:3000", "http://localhost:8080", true),
        ("http://localhost", "http://intranet", false),
        ("http://127.0.0.1:3000", "http://127.0.0.1:8080", true),
        ("http://127.0.0.1", "http://127.1.0.1", false),
        ("http://[::1]:3000", "http://[::1]", true),
        ("http://[::1]", "http://[::2]", false),
    ] {
        assert_eq!(same_site(a, b), expected, "{a} and {b}");
    }
}
