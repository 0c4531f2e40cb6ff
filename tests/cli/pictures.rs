//! What pictures and the batch page say.

use crate::sandbox::Sandbox;

fn svg(toml: &str, flags: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", toml).run(&format!("solve a.toml --picture a.svg {flags}")).exits(0);
    sandbox.read("a.svg")
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().to_owned()).collect()
}

#[test]
fn the_legend_claims_a_proof_only_where_one_is_drawn() {
    assert!(svg("board = ['..', '.#']", "--proof").contains(">proof: these segments"));
    assert!(!svg("board = ['..', '.#']", "").contains("proof"));
    for (toml, excuse) in [
        ("variant = 'queens'\nsize = [5, 5]", "is a search"),
        ("kind = 'partition'\nboard = ['..']", "has no marks"),
        ("variant = 'knights'\nsize = [3, 300]", "not drawn at this size"),
    ] {
        let picture = svg(toml, "--proof");
        assert!(
            picture.contains(excuse) && !picture.contains("proof:") && !picture.contains("#d55e00"),
            "{toml}"
        );
    }
}

#[test]
fn a_weight_that_most_cells_share_is_told_once() {
    let shown = texts(&svg("weights = [[1, 1, 1], [1, 7, 1], [1, 1, 1]]", ""));
    assert!(!shown.contains(&"1".into()) && shown.contains(&"7".into()));
    assert!(
        shown.contains(&"a cell without a number weighs 1".into())
            && shown.contains(&"weights from 1 to 7".into())
    );
}

#[test]
fn quotas_and_prices_stand_in_the_margins() {
    let toml = "weights = [[3, 5, 9], [8, 4, 6]]\nlines = [{ along = 'row', min = 1, max = 2 }, 'column']";
    let picture = svg(toml, "--proof");
    assert!(["load", "quota", "1–2", "price"].iter().all(|word| texts(&picture).contains(&(*word).into())));
    assert!(!picture.contains("stroke=\"#d55e00\""));
}

#[test]
fn walks_that_share_a_cell_run_side_by_side() {
    let tiles = "tiles = { '.' = { capacity = 2 }, S = { role = 'source', walks = 2, capacity = 2 }, T = { role = 'sink', walks = 2, capacity = 2 } }";
    let picture = svg(&format!("kind = 'paths'\nboard = ['S..T']\n{tiles}"), "");
    let document = roxmltree::Document::parse(&picture).unwrap();
    let height = |colour| {
        let walk = document.descendants().find(|node| node.attribute("stroke") == Some(colour)).unwrap();
        let number = |text: &str| text.parse::<f32>().unwrap();
        (
            number(walk.attribute("points").unwrap().split([',', ' ']).nth(1).unwrap()),
            number(walk.attribute("stroke-width").unwrap()),
        )
    };
    let ((first, width), (second, _)) = (height("#0072b2"), height("#e69f00"));
    assert!((first - second).abs() > width);
}

#[test]
fn the_batch_page_has_descriptions_and_labels_as_text() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.csv", "Name,Mon,<i>\nZoë,5,1\nAnn,1,4\n");
    sandbox.write("set/a.toml", "description = 'Who <b>works</b> when'\nboard-file = 'a.csv'");
    let page = sandbox.run("batch set --format html --out log.jsonl").exits(0).out;
    assert!(
        page.contains("<p>Who &lt;b&gt;works&lt;/b&gt; when</p><small>Zoë → Mon; Ann → &lt;i&gt;</small>")
    );
    assert_eq!(sandbox.run("report log.jsonl --format html").out, page);
}
