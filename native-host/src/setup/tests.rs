use std::fs;
use std::path::Path;

use mimic_store::home::Home;
use sha2::{Digest, Sha256};

use super::extension::Extension;
use super::*;

const OLD: Extension = Extension(&[("manifest.json", b"1"), ("icons/16.png", b"icon"), ("old.js", b"old")]);
const NEW: Extension = Extension(&[("manifest.json", b"2"), ("icons/16.png", b"icon"), ("new.js", b"new")]);

#[test]
fn the_extension_id_follows_from_the_manifests_key() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let manifest: serde_json::Value = serde_json::from_str(include_str!("../../../manifest.json")).unwrap();
    let hash = Sha256::digest(BASE64_STANDARD.decode(manifest["key"].as_str().unwrap()).unwrap());
    let digits = hash[..16].iter().flat_map(|byte| [byte >> 4, byte & 15]);
    assert_eq!(digits.map(|digit| char::from(b'a' + digit)).collect::<String>(), EXTENSION_ID);
}

#[test]
fn an_upgrade_replaces_the_extension_even_when_several_unpack_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path()).unwrap();
    assert!(!doctor::check_extension(&home, OLD).ok);
    let unpacked = OLD.unpack(&home).unwrap();
    assert!(doctor::check_extension(&home, NEW).what.contains("differs"));

    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert!(NEW.is_current_in(&NEW.unpack(&home).unwrap())));
        }
    });
    assert!(doctor::check_extension(&home, NEW).ok);
    assert!(!unpacked.join("old.js").exists());
}

fn arguments(given: &[&str], root: bool) -> Result<Vec<String>> {
    let launch = Launch { args: given.iter().map(|&arg| arg.into()).collect(), ..Launch::default() };
    launch.arguments(Path::new("profile"), Path::new("mimic"), root)
}

#[test]
fn other_extensions_are_loaded_beside_mimic() {
    let merged = arguments(&["--load-extension=a,b", "--load-extension", "c"], false).unwrap();
    assert_eq!(merged[merged.len() - 2..], ["--load-extension=mimic,a,b,c", "about:blank"]);
}

#[test]
fn features_that_the_user_disables_join_those_of_a_headless_browser() {
    let launch = Launch { headless: true, args: vec!["--disable-features=Mine".into()], ..Launch::default() };
    let mut given = launch.arguments(Path::new("profile"), Path::new("mimic"), false).unwrap();
    given.retain(|argument| argument.starts_with("--disable-features="));
    assert!(matches!(&given[..], [list] if list.contains("Translate,") && list.ends_with(",Mine")));
}

#[test]
fn a_given_page_replaces_the_blank_one() {
    let opened = arguments(&["http://localhost/?a=b", "--lang=de"], false).unwrap();
    let page =
        "data:text/html,<script>location.replace%28%22http%3A%2F%2Flocalhost%2F%3Fa%3Db%22%29</script>";
    assert_eq!(opened[opened.len() - 3..], ["--lang=de", "--load-extension=mimic", page]);
}

#[test]
fn cached_service_workers_are_dropped_only_for_another_build() {
    let folder = tempfile::tempdir().unwrap();
    let cache = folder.path().join("Default/Service Worker/ScriptCache");
    fs::create_dir_all(&cache).unwrap();
    for (version, kept) in [("1", true), ("1", true), ("2", false)] {
        profile::forget_other_builds(folder.path(), version).unwrap();
        assert_eq!(cache.exists(), kept);
    }
}

#[test]
fn only_root_loses_the_sandbox() {
    for root in [false, true] {
        assert_eq!(arguments(&[], root).unwrap().contains(&"--no-sandbox".into()), root);
    }
}

#[test]
fn a_profile_without_the_host_is_refused() {
    assert!(arguments(&["--user-data-dir=other"], false).unwrap_err().to_string().contains("--profile"));
}

/// On Windows these would change the real registry.
#[cfg(unix)]
mod installed {
    use super::*;
    use crate::setup::browsers::{Account, CHROME, CHROMIUM, System};

    struct Desktop {
        folder: tempfile::TempDir,
        account: Account,
        home: Home,
    }

    impl Desktop {
        fn empty() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let account = Account::new(System::Linux, folder.path(), |_| None);
            let home = Home::at(&folder.path().join("mimic")).unwrap();
            Self { folder, account, home }
        }

        fn with_chromium() -> Self {
            let desktop = Self::empty();
            write_atomically(&desktop.account.data_folder(&CHROMIUM).join("Local State"), b"{}").unwrap();
            install::install_for(&desktop.account, &desktop.home, NEW).unwrap();
            desktop
        }

        fn problems(&self) -> String {
            let findings = doctor::check_browsers(&self.account, &self.home);
            findings.into_iter().filter(|finding| !finding.ok).map(|finding| finding.what).collect()
        }
    }

    #[test]
    fn installing_touches_only_browsers_that_are_there_and_can_be_undone() {
        let desktop = Desktop::with_chromium();
        assert_eq!(desktop.problems(), "");
        assert!(!desktop.account.data_folder(&CHROME).exists());

        install::uninstall_for(&desktop.account, &desktop.home).unwrap();
        assert!(desktop.problems().contains("not registered"));
        assert!(!extension::folder(&desktop.home).exists());
    }

    #[test]
    fn another_home_is_told_of_the_installation_and_leaves_it_alone() {
        let desktop = Desktop::with_chromium();
        let other = Home::at(&desktop.folder.path().join("other")).unwrap();
        assert!(doctor::check_browsers(&desktop.account, &other)[0].what.contains("MIMIC_HOME"));
        install::uninstall_for(&desktop.account, &other).unwrap();
        assert_eq!(desktop.problems(), "");
    }

    #[test]
    fn the_doctor_names_each_fault_of_a_manifest() {
        let desktop = Desktop::with_chromium();
        let path = desktop.account.registrations(&CHROMIUM)[0].manifest_path().unwrap();
        let good = fs::read_to_string(&path).unwrap();
        for (from, to, complaint) in [
            ("/\"", "\"", "final slash"),
            ("}", "", "damaged"),
            ("stdio", "pipe", "type stdio"),
            ("mimic-host", "moved", "is missing"),
        ] {
            fs::write(&path, good.replace(from, to)).unwrap();
            assert!(desktop.problems().contains(complaint), "{}", desktop.problems());
        }
    }

    #[test]
    fn the_doctor_follows_the_launcher_to_the_program() {
        let desktop = Desktop::with_chromium();
        let program = desktop.folder.path().join("moved");
        launcher::write(&desktop.home, &program).unwrap();
        assert!(desktop.problems().contains("is missing"));
        fs::write(&program, "").unwrap();
        assert!(desktop.problems().contains("not executable"));
        launcher::write(&desktop.home, Path::new("/bin/sh")).unwrap();
        assert!(desktop.problems().contains("another copy"));
    }

    #[test]
    fn no_browser_and_a_confined_one_are_told_apart() {
        let desktop = Desktop::empty();
        assert!(desktop.problems().contains("No browser"));
        fs::create_dir_all(desktop.folder.path().join("snap/chromium")).unwrap();
        assert!(desktop.problems().contains("Chromium (Snap)"));
        assert!(install::install_for(&desktop.account, &desktop.home, NEW).is_err());
    }
}
