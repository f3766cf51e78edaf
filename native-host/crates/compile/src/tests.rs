use mimic_shared::template::Values;

use super::bind::Row;

fn values(cells: &[(&str, &str)]) -> Values {
    cells.iter().map(|(column, cell)| ((*column).to_owned(), (*cell).to_owned())).collect()
}

fn row(cells: &[(&str, &str)]) -> Row {
    Row::from_values(&values(cells))
}

#[test]
fn a_value_typed_in_another_format_is_written_that_way_for_the_next_row() {
    for (cell, typed, next, expected) in [
        ("1250", "1,250.00", "98765.5", "98,765.50"),
        ("2026-03-25", "25/03/2026", "2026-11-02", "02/11/2026"),
        ("25.03.2026", "March 25, 2026", "02.11.2026", "November 2, 2026"),
        ("4155550134", "(415) 555-0134", "212 555 0188", "(212) 555-0188"),
        ("Maya Okafor", "Okafor", "Tom Reyes", "Reyes"),
        ("0412", "0412", "0007", "0007"),
    ] {
        let row = row(&[("Cell", cell)]);
        let (_, spelling) = row.whole(typed, "").pop().expect(typed);
        assert_eq!(spelling.format.apply(next).as_deref(), Ok(expected));
    }
    assert!(row(&[("Cell", "0412")]).whole("412", "").is_empty());
}

#[test]
fn the_label_decides_between_equal_cells() {
    let row = row(&[("Boxes", "2"), ("Quantity", "2")]);
    let columns = |label| row.whole("2", label).iter().map(|(cell, _)| &*cell.column).collect::<Vec<_>>();
    assert_eq!(columns("Quantity ordered"), ["Quantity"]);
    assert_eq!(columns("How many"), ["Boxes", "Quantity"]);
}

#[test]
fn only_whole_words_of_typed_text_are_bound() {
    let row = row(&[("Name", "Al Reyes"), ("First", "Al"), ("Count", "3"), ("Member", "no")]);
    let template = row.within("Hi Al, Also no news of 3 of the 13 or 3.5.", "");
    assert_eq!(template.to_string(), "Hi {First}, Also no news of {Count} of the 13 or 3.5.");
}

#[test]
fn a_composite_line_is_consumed_whole() {
    let line =
        row(&[("Name", "Jane Doe"), ("MRN", "0412")]).line("Jane Doe · MRN 0412 · Cardiology", "").unwrap();
    let next = values(&[("Name", "Phil Hart"), ("MRN", "0007")]);
    assert!(!line.wordy);
    assert!(line.template.matches("Phil Hart · MRN 0007 · Ear, nose and throat", &next));
    for near in
        ["Philip Hart · MRN 0007 · Eyes", "Phil Hart Jr. · MRN 0007 · Eyes", "Phil Hart · MRN 7 · Eyes"]
    {
        assert!(!line.template.matches(near, &next), "{near}");
    }
}

#[test]
fn half_a_name_is_no_key() {
    assert!(row(&[("Last", "Okafor")]).line("Maya Okafor", "").unwrap().wordy);
}

#[test]
fn an_address_binds_whole_segments_and_values() {
    let row = row(&[("Id", "417"), ("Name", "Zoë Lind"), ("Kind", "q")]);
    assert_eq!(
        row.address("/people/417/notes/4170?q=Zo%C3%AB+Lind").to_string(),
        "/people/{Id}/notes/4170?q={Name}"
    );
}

#[test]
fn a_date_that_reads_both_ways_is_settled_by_what_the_page_got() {
    let row = row(&[("Due", "03/05/2010")]);
    let (_, spelling) = row.whole("2010-03-05", "").pop().unwrap();
    assert_eq!(spelling.format.apply("09/17/2013").as_deref(), Ok("2013-09-17"));
}
