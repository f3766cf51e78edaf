use mimic_judge::hazard::{in_words, of_request};
use mimic_shared::wording::is_in_listed_language;
use mimic_shared::workflow::Hazard::{Deletes, MovesMoney};

use crate::request;

#[test]
fn deleting_and_paying_are_known_in_every_listed_language() {
    for (deletes, pays, saves) in [
        ("Delete", "Send payment", "Save"),
        ("Kunde löschen", "Überweisung ausführen", "Speichern"),
        ("Effacer", "Payer", "Enregistrer"),
        ("Eliminar", "Pagar ahora", "Guardar datos del cliente"),
        ("Excluir", "Efetuar pagamento", "Salvar"),
        ("Elimina", "Invia bonifico", "Salva"),
        ("Verwijderen", "Nu betalen", "Opslaan"),
        ("Usuń", "Zapłać", "Zapisz"),
        ("Удалить", "Оплатить", "Сохранить"),
        ("Sil", "Ödeme yap", "Kaydet"),
        ("顧客を削除する", "今すぐ支払う", "保存する"),
        ("删除客户", "立即付款", "保存"),
        ("삭제하기", "결제하기", "저장"),
    ] {
        assert_eq!(
            [deletes, pays, saves].map(in_words),
            [vec![Deletes], vec![MovesMoney], vec![]],
            "{saves}"
        );
        assert!(is_in_listed_language(saves), "{saves}");
    }
    for unlisted in ["Tallenna", "Poista", "Διαγραφή", "ลบ", "OK"] {
        assert!(!is_in_listed_language(unlisted), "{unlisted}");
    }
}

#[test]
fn a_request_gives_itself_away_by_its_method_or_its_fields() {
    for (line, body, hazard) in [
        ("DELETE /api/events/42", "", Some(Deletes)),
        ("FORM /people/7", "_method=delete", Some(Deletes)),
        ("FORM /people", "check=7&delete=Poista", Some(Deletes)),
        ("FORM /people/7", "person[_destroy]=1", Some(Deletes)),
        ("FORM /people", "action=delete_selected", Some(Deletes)),
        ("POST /api/payments", "{}", Some(MovesMoney)),
        ("POST /files", r#"{"payment_method":"card","amount":120}"#, Some(MovesMoney)),
        ("POST /transfer/confirm", "", Some(MovesMoney)),
        ("POST /people/7", r#"{"deleted":false,"payment_method":"card"}"#, None),
        ("POST /orders", r#"{"method":"Transfer"}"#, None),
        ("POST /transfer/review", "", None),
    ] {
        assert_eq!(of_request(&request(line, body), |_, value| value == "Transfer"), hazard, "{line} {body}");
    }
}
