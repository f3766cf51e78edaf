use super::*;

/// A scene from pieces divided by `;`, in which `LIST` is a list of 25 entries. `[text]` is a button,
/// `[text](address)` a link and `{a,*b}` a select with b chosen. After a piece, `!` disables it, `*` makes it
/// current, `^` makes it post, `~` puts it in a form and `§` in a pager.
fn scene(address: &str, drawing: &str) -> Scene {
    let full = |address: &str| match address.chars().next() {
        None => String::new(),
        Some('?') => format!("https://a.test/list{address}"),
        Some(_) => format!("https://a.test{address}"),
    };
    let mut scene = Scene { address: full(address), shown: 25, ..Scene::default() };
    for drawn in drawing.split("; ") {
        if drawn == "LIST" {
            scene.above = scene.pieces.len();
            continue;
        }
        let bare = drawn.trim_end_matches(['!', '*', '^', '~', '§']);
        let has = |flag| drawn[bare.len()..].contains(flag);
        let (kind, text) = if let Some((text, link)) =
            bare.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        {
            let address = full(link.trim_matches(['(', ')']));
            let (text, markup) = text.strip_prefix('.').map_or((text, ""), |class| ("", class));
            let (disabled, current, posts) = (has('!'), has('*'), has('^'));
            (
                Kind::Button(Button {
                    address,
                    markup: markup.into(),
                    disabled,
                    current,
                    posts,
                    rel: String::new(),
                }),
                text,
            )
        } else if let Some(options) = bare.strip_prefix('{') {
            let options = options.trim_end_matches('}').split(',');
            let chosen = options.clone().position(|option| option.starts_with('*')).unwrap();
            (Kind::Select { options: options.map(|option| option.replace('*', "")).collect(), chosen }, "")
        } else {
            (Kind::Text, bare)
        };
        scene.pieces.push(Piece {
            kind,
            text: text.into(),
            name: String::new(),
            in_pager: has('§'),
            in_form: has('~'),
        });
    }
    scene
}

/// What is pressed or chosen, or else `stuck` or `end`.
fn outcome(scene: &Scene, direction: Direction) -> String {
    match Reading::of(scene).toward(direction) {
        Finding { way: Some(Way::Press(place)), .. } => {
            let piece = &scene.pieces[place];
            format!("{}{}", piece.text, piece.button().unwrap().markup)
        }
        Finding { way: Some(Way::Choose(_, option)), .. } => option,
        Finding { sign: Some(_), .. } => "stuck".to_owned(),
        Finding { sign: None, .. } => "end".to_owned(),
    }
}

fn check(direction: Direction, cases: &[(&str, &str, &str)]) {
    let wrong: Vec<String> = (cases.iter())
        .map(|(address, drawing, wanted)| (drawing, wanted, outcome(&scene(address, drawing), direction)))
        .filter(|(_, wanted, got)| *wanted != got)
        .map(|(drawing, wanted, got)| format!("{drawing}: {got}, not {wanted}"))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn finds_the_way_on_without_knowing_the_language() {
    check(
        Direction::On,
        &[
            ("/list", "LIST; Sivu 1 / 3; [Seuraava](?sivu=2)", "Seuraava"),
            ("?sivu=2", "LIST; [Edellinen](?sivu=1); Sivu 2 / 3; [Seuraava](?sivu=3)", "Seuraava"),
            ("/list", "LIST; [Seuraava](?page=2)", "Seuraava"),
            ("/list", "[Seuraava](/list/page/2); LIST", "Seuraava"),
            ("/#/list?offset=25", "LIST; [Seuraava](/#/list?offset=50)", "Seuraava"),
            ("/list", "LIST; [Seuraava ›](?alku=25)", "Seuraava ›"),
            ("/list", "LIST; [Edellinen]!; Sivu 1 / 3; [Seuraava]", "Seuraava"),
            ("/list", "LIST; 1–25 yhteensä 60; [.a]!; [.b]", "b"),
            ("/list", "LIST; [«]; [‹]; [›]; [»]", "›"),
            (
                "/list",
                "LIST; [.fa-angle-left]; [.fa-angle-right]; [.fa-angle-double-right]",
                "fa-angle-right",
            ),
            ("/list", "LIST; [1]; [2]*; [3]; …; [9]", "3"),
            ("/list", "LIST; Sivut: 1; [2](/b.html); [3](/c.html)", "2"),
            ("/list", "LIST; [1](?s=1); [2](?s=2); [3](?s=3)", "2"),
            ("/list", "LIST; {*1-25,26-50,51-60}", "26-50"),
            ("/list", "Sivu; {1,*2,3}; / 3; LIST", "3"),
        ],
    );
}

#[test]
fn follows_the_pagers_of_real_apps() {
    check(
        Direction::On,
        &[
            (
                "?select=a",
                "LIST; [Charger plus de données](?select=a&page=1); [Page](?select=a); 1; [2](?select=a&page=1); 60 lignes",
                "2",
            ),
            ("?select=a&page=1", "LIST; [Page](?select=a); [1](?select=a); 2; 60 lignes", "end"),
            (
                "/list",
                "LIST; « Zurück; 1; [2](?page=2); [Weiter »](?page=2); (1-25/60) Pro Seite: 25,; [50](?per_page=50)",
                "2",
            ),
            ("/list", "60 items; «; ‹; 1 of 3§; [›](?paged=2)§; [»](?paged=3)§; LIST", "›"),
            ("/list", "LIST; 1..25 out of 60; [next >>](?@sort=a&@startwith=25&@pagesize=25)", "next >>"),
            ("/list", "LIST; Page 1 of 2§; [Next >]^§", "Next >"),
            ("/list", "LIST; [Show 20 more]", "Show 20 more"),
            ("/list", "LIST; [次へ]", "次へ"),
            ("/list", "LIST; [Older](?year=2024&cursor=x9)", "Older"),
        ],
    );
}

#[test]
fn a_list_that_may_go_on_is_never_whole() {
    check(
        Direction::On,
        &[
            ("/list", "LIST; Seite 1 von 3", "stuck"),
            ("/list", "LIST; Sivu 1 / 3; [Seuraava]", "stuck"),
            ("/list", "1,251件中 1～25件; LIST", "stuck"),
            ("/list", "Showing 1 to 25 of 1,060 entries; LIST", "stuck"),
            ("/list", "25 / 60; LIST", "stuck"),
            ("/list", "LIST; [Poista](?poista=2)", "stuck"),
            ("/customers/7", "LIST; [Next](/customers/8)", "stuck"),
            ("/list", "LIST; [1]; [2]; [3]", "stuck"),
            ("/list", "LIST; {*1,2,3}", "stuck"),
            ("/list", "LIST; [Next]^", "stuck"),
            ("/list", "[‹]~§; 3 / 80~§; [›]~§; LIST", "stuck"),
        ],
    );
}

#[test]
fn what_only_looks_like_a_pager_is_left_alone() {
    check(
        Direction::On,
        &[
            ("/list", "LIST; [Back]~; [Next]~", "end"),
            ("/list", "[.a]; 1 / 25; [.b]; LIST", "end"),
            ("/list", "LIST; Version 5.0.1+build-1~rev25u7 of 30", "end"),
            ("/list", "LIST; [Zurück]; Schritt 1 von 3; [Weiter]", "end"),
            ("/list", "[‹]; March 2024; [›]; LIST", "end"),
            ("?week=7", "LIST; [Next](?week=8)", "end"),
            ("?id=7", "LIST; [›](?id=8)", "end"),
            ("/customers/7", "[Next customer](/customers/8); LIST", "end"),
            ("/list", "LIST; [›](?action=delete&page=2)", "end"),
            ("/list", "LIST; [Checkout →]", "end"),
            ("?page=cart", "LIST; [Next](?page=address)", "end"),
            ("/list", "LIST; [Invoices →](/invoices?page=1)", "end"),
            ("/list", "LIST; Per page: 25; [50](?per_page=50); [100](?per_page=100)", "end"),
            ("/list", "LIST; 2023; [2024](?y=2024); [2025](?y=2025)", "end"),
            ("/list", "LIST; 1 of 25 selected; Updated 1/3/2024 at 10:30; 12.50", "end"),
            ("/list", "LIST; Time left: 59 / 60sec", "end"),
            ("/list", "[Closed](?status=2); LIST", "end"),
            ("/list", "LIST; Quantity~; {*1,2,3}~", "end"),
            ("/list", "LIST; [Previous]; Page 3 of 3; [Next]!", "end"),
            ("/list", "LIST; 1-25 of 25; [Continue →]; [Next]^~", "end"),
        ],
    );
}

#[test]
fn finds_the_way_back() {
    check(
        Direction::Back,
        &[
            ("?page=2", "LIST; [Edellinen](/list)", "Edellinen"),
            ("/list", "LIST; [«]; [‹]; [›]; [»]", "‹"),
            ("/list", "LIST; {1-25,*26-50}", "1-25"),
            ("/list", "LIST; 26-50 of 60", "stuck"),
            ("/list", "LIST; [Zurück](/home)", "end"),
            ("/list", "LIST; Showing 25 of 25 result(s); [«]!; [1]*; [»]!", "end"),
            ("/list", "LIST; 25 of 25; [«]!; [»]!", "stuck"),
        ],
    );
}

#[test]
fn the_page_before_shows_that_a_number_is_a_pages() {
    let mut scene = scene("?s=2", "LIST; [Weiter](?s=3)");
    assert_eq!(outcome(&scene, Direction::On), "stuck");
    scene.referrer = "https://a.test/list".to_owned();
    assert_eq!(outcome(&scene, Direction::On), "Weiter");
}
