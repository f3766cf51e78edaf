//! What counts as an account number or a token by its look alone.

use mimic_redact::{Redactor, tokens};

#[test]
fn an_iban_is_hidden_if_its_check_digits_are_right() {
    let clean = |text: &str| Redactor::default().text(text);
    for iban in [
        "DE89370400440532013000",
        "GB82 WEST 1234 5698 7654 32",
        "fr1420041010050500013m02606",
        "NO93 8601 1117 947",
    ] {
        assert_eq!(clean(&format!("Für {iban} 12 €")), "Für ••• 12 €");
    }
    for other in
        ["DE89370400440532013001", "DE89 3704 0044", "XX89370400440532013000", "DE893704004405320130001"]
    {
        assert_eq!(clean(other), other);
    }
}

#[test]
fn a_token_is_told_from_words_and_reference_numbers() {
    for token in [
        "f3a91c07be5d42e8a6c1",
        "pat_9XkQ2mVb7LsT4wZe8RcN",
        "7K2M-Q9X4-B8T3-W5N6",
        "3f2b8c1e-9d4a-4f6b-8a7c-1e2d3c4b5a69",
    ] {
        assert_eq!(tokens(&format!("Use {token}.")).collect::<Vec<_>>(), [token]);
    }
    let ordinary = "Donaudampfschifffahrtsgesellschaft CustomerAccountSettings2024 report_2027_q1_v2_final.pdf \
                    1HGCM82633A004352 1Z999AA10123456784 INV-2027-000123 2027-01-31T10:15:00Z \
                    https://example.com/d/9XkQ2mVb7LsT4wZe8RcN";
    assert_eq!(tokens(ordinary).next(), None);
}
