//! Readings, questions and further demonstrations, from a lesson to what each row would enter.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use mimic::host::{edit, job, review};
use mimic_engine::Inspection;
use mimic_shared::protocol::panel::{Amendment, Edit, Rows, RunOptions, Upload};
use mimic_shared::protocol::question::OpenQuestion;
use mimic_store::Store;
use mimic_store::home::Home;

use crate::forms::{Person, guard, teach, teach_another};
use crate::program::{json, printed, refusal};

const NAME: &str = "Task";

struct Office {
    folder: tempfile::TempDir,
    store: Store,
}

fn options(labels: &[&str], values: &[&str]) -> Vec<(String, String)> {
    labels.iter().zip(values).map(|(label, value)| ((*label).to_owned(), (*value).to_owned())).collect()
}

impl Office {
    fn taught(csv: &str, person: Person) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Home::at(folder.path()).unwrap()).unwrap();
        teach(&store, NAME, csv, None, person);
        Self { folder, store }
    }

    /// The sheet's first row was typed into the fields Item and `label`.
    fn typing(csv: &str, label: &str, text: &str) -> Self {
        Self::taught(
            csv,
            Person::default()
                .types("Item", "Bolts")
                .types(label, text)
                .saves(&[("item", "Bolts"), ("value", text)]),
        )
    }

    fn job(&self, csv: &str) -> mimic_store::Job {
        let file = Upload { name: "rows.csv".to_owned(), base64: STANDARD.encode(csv), ..Upload::default() };
        job::build(&self.store.library().get(NAME).unwrap(), &Rows::File { file }, &RunOptions::default())
            .unwrap()
    }

    /// For each row, its steps between the first and the last. `?` if it waits.
    fn would(&self, csv: &str) -> Vec<String> {
        let (workflow, job) = (self.store.library().get(NAME).unwrap().version.workflow, self.job(csv));
        let inspection = Inspection::new(&workflow, &job);
        let of_row = |row| match (inspection.problem(row), inspection.sentences(row)) {
            (Some(_), _) if inspection.waits(row) => "?".to_owned(),
            (Some(problem), _) => problem,
            (None, steps) => steps[1..steps.len() - 1].join("; "),
        };
        (1..=job.rows.len()).map(of_row).collect()
    }

    /// Leaves a run of the sheet behind, with none of its rows done.
    fn meets(&self, csv: &str) {
        drop(self.store.runs().start(&self.job(csv)).unwrap());
    }

    fn questions(&self) -> Vec<OpenQuestion> {
        review::of(&self.store, NAME).unwrap().questions
    }

    /// Answers the first question with the option that has these words.
    fn answer(&self, words: &str) {
        let question = self.questions().remove(0);
        let option = question
            .options
            .iter()
            .find(|option| option.text.contains(words))
            .unwrap_or_else(|| panic!("{question:?}"));
        edit::amend(&self.store, NAME, &Amendment::Answer { decision: option.decision.clone() }).unwrap();
    }
}

const ORDERS: &str = "Item,Ordered,Received\nBolts,40,40\nRivets,90,25\nNuts,7,7\n";

#[test]
fn only_the_row_where_equal_columns_part_waits_and_the_answer_reaches_the_guard() {
    let office = Office::typing(ORDERS, "Quantity", "40");
    assert_eq!(office.would(ORDERS), ["Type 40 into Quantity", "?", "Type 7 into Quantity"]);
    let home = office.folder.path();
    let asked = json(home, &["questions", NAME]);
    assert_eq!(
        (&asked[0]["id"], &asked[0]["step"], &asked[0]["options"][1]["text"]),
        (&"2".into(), &2.into(), &"The column Received".into())
    );
    assert_eq!(asked[0]["options"][1]["examples"][0], "Line 3 gets “25”");
    assert!(refusal(home, &["decide", NAME, "2", "3"]).contains("has the options"));
    assert!(printed(home, &["decide", NAME, "2", "2"]).contains("version 2"));
    assert!(refusal(home, &["decide", NAME, "2", "2"]).contains("no open question"));
    assert_eq!(office.would(ORDERS)[1], "Type 25 into Quantity");
    assert_eq!(guard(&office.store, NAME), ["item={Item}", "value={Received}"]);
    assert_eq!(json(home, &["recompile", NAME])["differs"], false);
    assert_eq!(office.store.ledger().plan(&office.job(ORDERS)).unwrap().done, 1);
}

#[test]
fn a_label_spares_the_question() {
    let office = Office::typing(ORDERS, "Units received", "40");
    assert_eq!((office.questions(), &*office.would(ORDERS)[1]), (vec![], "Type 25 into Units received"));
}

#[test]
fn a_number_that_only_equals_an_options_id_stays_out_of_the_guard() {
    let person = Person::default().types("Item", "Bolts").types("Hours", "3").chooses(
        "Priority",
        "High",
        &options(&["Low", "High"], &["2", "3"]),
    );
    let office = Office::taught(
        "Item,Hours,Priority\nBolts,3,High\nNuts,2,Low\n",
        person.saves(&[("a", "Bolts"), ("hours", "3"), ("prio", "3")]),
    );
    assert_eq!(
        (guard(&office.store, NAME), office.questions()),
        (vec!["a={Item}".to_owned(), "hours={Hours}".to_owned()], vec![])
    );
}

#[test]
fn a_date_in_three_fields_needs_no_question_even_on_the_third_of_march() {
    let csv = "Item,Geboren\nBolts,1988-03-03\nNuts,1971-11-25\n";
    let person = Person::default()
        .types("Item", "Bolts")
        .types("Tag", "03")
        .types("Monat", "03")
        .types("Jahr", "1988");
    let office = Office::taught(csv, person.saves(&[("tag", "03"), ("monat", "03"), ("jahr", "1988")]));
    assert_eq!(
        office.would("Item,Geboren\nNuts,25.11.1971\n"),
        ["Type 25 into Tag; Type 11 into Monat; Type 1971 into Jahr"]
    );
    assert_eq!(
        guard(&office.store, NAME),
        ["tag={the day of Geboren}", "monat={the month number of Geboren}", "jahr={the year of Geboren}"]
    );
}

#[test]
fn a_name_in_two_fields_waits_only_when_it_has_three_words() {
    let csv = "Item,Name\nBolts,Ines Varga\nNuts,Tom Okafor\nPins,Ana Maria Lopez\n";
    let office = Office::typing(csv, "Vorname", "Ines");
    assert_eq!(office.would(csv)[1..], ["Type Tom into Vorname", "?"]);
    office.answer("All but the last word");
    assert_eq!(office.would(csv)[2], "Type Ana Maria into Vorname");
}

#[test]
fn an_amount_reaches_the_site_as_the_same_number_or_waits() {
    let office = Office::typing("Item,Sum\nBolts,1250.50\n", "Amount", "1250.50");
    let entered = |cells: &[&str]| -> Vec<String> {
        let csv = cells.iter().fold("Item|Sum\n".to_owned(), |csv, cell| csv + "Nuts|" + cell + "\n");
        office.would(&csv).iter().map(|step| step.replace("Type ", "").replace(" into Amount", "")).collect()
    };
    assert_eq!(
        entered(&["1.250,50", "12,5", "1 250", "2.10", "free"]),
        ["1250.50", "12.5", "1250", "2.10", "free"]
    );
    assert_eq!(entered(&["1,250", "9.99"]), ["1250", "9.99"]);
    assert_eq!(entered(&["1,250", "7"]), ["?", "7"]);
    office.meets("Item|Sum\nNuts|1,250\n");
    office.answer("only marks the thousands");
    assert_eq!(entered(&["3,400"]), ["3400"]);
    // That answer was about a column that had no other marks.
    assert_eq!(entered(&["1,250", "2,5"]), ["?", "2.5"]);
}

#[test]
fn decimals_wait_when_neither_the_demonstration_nor_the_language_vouches_for_their_mark() {
    let person = Person::default().types("Item", "Bolts").types("Stunden", "3").in_language("de");
    let office = Office::taught("Item,Stunden\nBolts,3\nNuts,1.5\n", person.saves(&[("item", "Bolts")]));
    assert_eq!(office.would("Item|Stunden\nNuts|1.5\nPins|2,5\n"), ["?", "Type 2,5 into Stunden"]);
    office.answer("1,5");
    assert_eq!(office.would("Item|Stunden\nNuts|1.5\n"), ["Type 1,5 into Stunden"]);
}

#[test]
fn a_code_is_looked_up_in_the_list_itself_or_asked_about_once() {
    let csv = "Item,Country\nBolts,DE\nNuts,FR\nPins,fr\nRods,Spain\n";
    let taught = |values: &[&str]| {
        let list = options(&["France", "Germany", "Spain"], values);
        Office::taught(
            csv,
            Person::default()
                .types("Item", "Bolts")
                .chooses("Country", "Germany", &list)
                .saves(&[("item", "Bolts")]),
        )
    };
    let right = ["Choose France in Country", "Choose France in Country", "Choose Spain in Country"];
    assert_eq!(taught(&["FR", "DE", "ES"]).would(csv)[1..], right);
    let office = taught(&["61", "62", "63"]);
    assert_eq!(office.would(csv)[1..], ["?", "?", right[2]]);
    let [question] = &office.questions()[..] else { panic!() };
    assert_eq!((question.rows, &*question.options[0].text), (2, "France"));
    printed(office.folder.path(), &["decide", NAME, &question.id, "france"]);
    assert_eq!((&office.would(csv)[1..], office.questions()), (&right.map(str::to_owned)[..], vec![]));
}

#[test]
fn a_column_of_yes_and_no_chooses_from_a_list_that_says_them_in_its_own_words() {
    let csv = "Item,Fragile\nBolts,yes\nNuts,no\nPins,Yes\n";
    let second_rows = |label: &str, list: &[(String, String)]| {
        let person = Person::default().types("Item", "Bolts").chooses(label, &list[0].0, list);
        Office::taught(csv, person.saves(&[("item", "Bolts")])).would(csv)[1..].to_vec()
    };
    for values in [["true", "false"], ["71", "72"]] {
        let list = options(&["True", "False"], &values);
        assert_eq!(second_rows("Fragile", &list), ["Choose False in Fragile", "Choose True in Fragile"]);
        assert_eq!(second_rows("Handle with care", &list)[0], "?");
    }
}

#[test]
fn a_question_quotes_no_private_cell() {
    let csv = "Item,Salary,Bonus\nBolts,4100.50,4100.50\nNuts,\"7,300\",6123.25\n";
    let office = Office::typing(csv, "Pay", "4100.50");
    let private =
        Amendment::Input { input: "Salary".to_owned(), kind: None, choices: Vec::new(), private: Some(true) };
    edit::amend(&office.store, NAME, &private).unwrap();
    office.meets(csv);
    assert!(!format!("{:?}", office.questions()).contains("7,300"));
    office.answer("Salary");
    let said = &office.would("Item|Salary\nNuts|7,300\n")[0];
    assert!(said.contains("private") && !said.contains("300"), "{said}");
}

#[test]
fn a_part_of_a_cell_is_chosen_by_its_words() {
    let csv = "Item,Due\nBolts,2027-03-24\nNuts,2027-10-02\n";
    let person = Person::default().types("Item", "Bolts").types("Period", "Q1").in_language("fr");
    let office = Office::taught(csv, person.saves(&[("item", "Bolts"), ("period", "Q1")]));
    assert!(review::of(&office.store, NAME).unwrap().parts.contains(&"the month of …".to_owned()));
    let review =
        edit::steps(&office.store, NAME, 2, 2, &Edit::Bind { column: "the month of Due".to_owned() })
            .unwrap();
    assert_eq!(review.steps[1].values, ["the month of Due"]);
    assert_eq!(office.would(csv)[1], "Type octobre into Period");
    assert_eq!(guard(&office.store, NAME)[1], "period={the month of Due}");
}

#[test]
fn a_second_demonstration_narrows_the_readings_and_counts_as_done() {
    let office = Office::typing(ORDERS, "Quantity", "40");
    teach_another(
        &office.store,
        NAME,
        ORDERS,
        Person::default()
            .types("Item", "Rivets")
            .types("Quantity", "25")
            .saves(&[("item", "Rivets"), ("value", "25")]),
    );
    assert_eq!(
        (office.questions(), guard(&office.store, NAME).pop()),
        (vec![], Some("value={Received}".to_owned()))
    );
    assert_eq!(office.store.ledger().plan(&office.job(ORDERS)).unwrap().done, 2);
    assert_eq!(json(office.folder.path(), &["recompile", NAME])["differs"], false);
}

#[test]
fn a_second_demonstration_shows_a_step_that_only_some_rows_take() {
    let csv = "Item,Count,Gift note\nBolts,40,\nRivets,25,With love\nNuts,7,Enjoy\nPins,9,\n";
    let office = Office::typing(csv, "Count", "40");
    let person = Person::default().types("Item", "Rivets").types("Count", "25").types("Card", "With love");
    teach_another(
        &office.store,
        NAME,
        csv,
        person.saves(&[("item", "Rivets"), ("value", "25"), ("card", "With love")]),
    );
    assert_eq!(office.would(csv)[2..], ["Type 7 into Count; Type Enjoy into Card", "Type 9 into Count"]);
    assert_eq!(guard(&office.store, NAME), ["item={Item}", "value={Count}", "card={Gift note}"]);
}

#[test]
fn a_second_demonstration_shows_a_second_way_and_asks_which_column_decides() {
    let csv = "Item,Count,Speed,Depot\nBolts,40,Slow,Ulm\nRivets,25,Fast,Jena\nNuts,7,Fast,Jena\nPins,9,Slow,Jena\nRods,8,Slow,Ulm\n";
    let office = Office::typing(csv, "Count", "40");
    let person = Person::default().types("Item", "Rivets").types("Count", "25").types("Courier", "Overnight");
    teach_another(
        &office.store,
        NAME,
        csv,
        person.saves(&[("item", "Rivets"), ("value", "25"), ("courier", "Overnight")]),
    );
    let (usual, fast) = ("Type 8 into Count", r#"Type 7 into Count; Type "Overnight" into Courier"#);
    // The page, Speed and Depot could each be the reason.
    assert_eq!(office.would(csv)[2..], ["?"; 3]);
    assert_eq!(office.questions().len(), 1);
    office.answer("Speed");
    assert_eq!(
        (&office.would(csv)[2..], office.questions()),
        (&[fast, "Type 9 into Count", usual].map(str::to_owned)[..], vec![])
    );
}

#[test]
fn two_choices_that_no_cell_spells_become_a_look_up() {
    let csv = "Item,Gewicht\nBolts,schwer\nRivets,leicht\nNuts,schwer\n";
    let list = options(&["Post", "Freight"], &["71", "72"]);
    let does = |item: &str, option| {
        Person::default().types("Item", item).chooses("Method", option, &list).saves(&[("item", item)])
    };
    let office = Office::taught(csv, does("Bolts", "Freight"));
    teach_another(&office.store, NAME, csv, does("Rivets", "Post"));
    office.answer("Gewicht");
    assert_eq!(
        office.would("Item,Gewicht\nPins,leicht\nRods,schwer\nTins,sperrig\n"),
        ["Choose Post in Method", "Choose Freight in Method", "?"]
    );
}

#[test]
fn a_private_column_is_never_the_key_of_a_look_up_or_the_reason_for_a_branch() {
    let csv = "Item,Access token\nBolts,walnut\nRivets,pecan\nNuts,pecan\n";
    let list = options(&["Wide", "Narrow"], &["71", "72"]);
    let does = |item: &str| Person::default().types("Item", item).chooses("Access", "Wide", &list);
    let office = Office::taught(csv, does("Bolts").saves(&[("item", "Bolts")]));
    teach_another(
        &office.store,
        NAME,
        csv,
        does("Rivets").types("Courier", "Overnight").saves(&[("item", "Rivets")]),
    );
    let kept = office.store.transfer().export(&[]).unwrap();
    assert!(kept.contains("Overnight") && !kept.contains("walnut") && !kept.contains("pecan"));
}

#[test]
fn the_column_that_an_answer_chooses_is_a_date_as_its_rival_was() {
    let office = Office::typing(
        "Item,From,Until\nBolts,24/03/2027,24/03/2027\nNuts,25/03/2027,28/04/2027\n",
        "Datum",
        "24/03/2027",
    );
    office.answer("Until");
    assert_eq!(office.would("Item,Until\nPins,2027-05-04\n"), ["Type 04/05/2027 into Datum"]);
}

#[test]
fn numbers_that_are_joined_keep_the_zeros_that_they_were_given() {
    let csv = "Item,Jahr,Woche\nBolts,2019,7\nNuts,2021,12\n";
    assert_eq!(Office::typing(csv, "Period", "2019/07").would(csv)[1], r#"Type "2021/12" into Period"#);
}

#[test]
fn decimals_wait_on_a_page_that_declares_no_language() {
    let csv = "Item,Sum\nBolts,300\nNuts,23.40\nPins,8\n";
    let office = Office::typing(csv, "Betrag", "300");
    assert_eq!(office.would(csv)[1..], ["?", "Type 8 into Betrag"]);
    office.answer("23,40");
    assert_eq!(office.would(csv)[1], "Type 23,40 into Betrag");
}

#[test]
fn a_login_waits_for_the_first_name_with_an_accent() {
    let csv = "Item,Name\nBolts,Ines Varga\nNuts,Tom Okafor\nPins,Jörg Müller\n";
    let office = Office::typing(csv, "Login", "ines.varga");
    assert_eq!(office.would(csv)[1..], [r#"Type "tom.okafor" into Login"#, "?"]);
    office.answer("ö as oe");
    assert_eq!(office.would(csv)[2], r#"Type "joerg.mueller" into Login"#);
}

#[test]
fn a_long_letter_takes_a_cell_at_every_place_and_needs_no_question() {
    let letter = |name: &str, town: &str| {
        format!("Dear {name}, a note on the order desk in {town} for {name}. ").repeat(12).trim().to_owned()
    };
    let csv = "Item,Name,Town,Remark\nBolts,Ines Varga,Bremen,Order in the desk\nNuts,Ana Maria Lopez,Ulm,Call first\n";
    let office = Office::typing(csv, "Letter", &letter("Ines", "Bremen"));
    assert_eq!(office.would(csv)[1], format!("Type \"{}\" into Letter", letter("Ana", "Ulm")));
}

#[test]
fn a_word_that_a_cell_may_share_by_chance_is_asked_about() {
    for (cells, text, expected) in [
        (["Printer jam", "Door code", "Lift stuck"], "Printer room checked today", "?"),
        (["urgent", "minor", "wish"], "Not urgent, says the caller", "?"),
        (["High", "Low", "Low"], "High season order", "?"),
        (["Main Office", "Harbour Depot", "Branch Office"], "Sent by the Office team", "?"),
        (
            ["Dana Novak", "Ann Lee", "Dana Roth"],
            "Hi Dana, your parcel is here",
            "Hi Ann, your parcel is here",
        ),
        (["Dana Novak", "Ann Lee", "Bo Chen"], "Call Dana about it", "?"),
        (["Spring Clamp", "Wood Glue", "Hand Saw"], "Added from the Spring catalogue", "?"),
        (["Dana Novak", "Ann Lee", "Bo Chen"], "It is on its way, Dana.", "It is on its way, Ann."),
        (["Acme", "Globex", "Zenith"], "Acme renewal", "Globex renewal"),
    ] {
        let csv = format!("Item,Other\nBolts,{}\nNuts,{}\nPins,{}\n", cells[0], cells[1], cells[2]);
        let second = &Office::typing(&csv, "Remark", text).would(&csv)[1];
        assert!(second.contains(expected), "{text}: {second}");
    }
}
