//! Seeded damage to a sample of each format: no parser may panic, and every refusal must be printable.

use fastrand::Rng;

use crate::{Exit, Instance, Opener, Reading, Variant};

const SAMPLES: &[(&str, &[u8])] = &[
    ("a.txt", "3 4\n.X..\n. ~ R .\n..#.\n0\n".as_bytes()),
    ("a.toml", "tiles = { \"🧱\" = \"wall\", a = { weight = 1.5 } }\nboard = '''\n.🧱\na.\n'''\nlines = [{ along = [0, 1], max = [1, 2] }, { regions = [\"AB\", \"BA\"], min = { A = 1 } }]\nexpect = 2".as_bytes()),
    ("a.toml", b"kind = \"select\"\nweights = [[1, -2.5], [3e1, 0x4]]\nboundary = 0.5\nrequires = [[-1, 0]]\nwrap = true\n"),
    ("a.csv", "Rota\n\nName;Mon;Tue\n\"Zoë\";1,5;\nAnn;~;1.000\n;;\n".as_bytes()),
    ("a.csv", b"1,2,3\n4,,6\n"),
    ("a.map", b"type octile\nheight 2\nwidth 3\nmap\n.@G\nTS.\n"),
    ("a.pbm", b"P1 # mask\n3 2\n010\n1 1 0\n"),
    ("a.pgm", b"P5\n2 2\n255\n\x00\xff\x7f\x80"),
    ("a.max", b"c flow\np max 3 2\nn 1 s\nn 3 t\na 1 2 inf\na 2 3 4\n"),
    ("a.min", b"p min 2 2\nn 1 3\nn 2 -3\na 1 2 1 5 -2\na 2 1 0 inf 7\n"),
    ("a.asn", b"p asn 4 2\nn 1\nn 2\na 1 3 5\na 2 4 -1\n"),
    ("a.mtx", b"%%MatrixMarket matrix coordinate complex hermitian\n% note\n2 2 2\n1 1 1.5 0\n2 1 -1e3 2\n"),
    ("a.mtx", b"%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n0\n2.5\n"),
    ("a.lp", b"\\ note\nMaximize\n gain: 2 x + 0.5 y(a-b) - 3\nSubject To\n c: -1 <= x - y(a-b) <= 4e0\nBounds\n x free\n y(a-b) <= 7\nGenerals\n x\nEnd\n"),
    ("a.mps", b"NAME t\nROWS\n N z\n L c\nCOLUMNS\n M 'MARKER' 'INTORG'\n x z -1 c 2.5\n M 'MARKER' 'INTEND'\nRHS\n b c 9\nRANGES\n r c 4\nBOUNDS\n UP b x 7\nENDATA\n"),
];

const SPLINTERS: &[&str] = &[
    "\n",
    "\r",
    " ",
    "\t",
    "0",
    "-",
    "\"",
    ",",
    ";",
    "é",
    "\u{202e}",
    "\u{1b}",
    "4294967296",
    "499999999",
    "1e38",
    "[",
    "#",
    "\u{feff}",
];

fn damaged(rng: &mut Rng, sample: &[u8]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..4));
        let patch = match rng.u8(..8) {
            0 => vec![rng.u8(..)],
            1 => sample[rng.usize(..sample.len())..].to_vec(),
            2 => Vec::new(),
            _ => SPLINTERS[rng.usize(..SPLINTERS.len())].into(),
        };
        bytes.splice(start..if rng.u8(..10) == 0 { bytes.len() } else { end }, patch);
    }
    bytes
}

fn read(name: &str, bytes: &[u8], drop_zeros: bool) -> Option<Instance> {
    match Opener::new().reading(Reading { drop_zeros, ..Reading::default() }).read(name, bytes) {
        Ok(instance) => Some(instance),
        Err(error) => {
            let shown = anstream::adapter::strip_str(&error.render()).to_string();
            assert!(shown.starts_with("error: ") && !shown.contains(['\u{1b}', '\u{202e}']), "{shown}");
            None
        }
    }
}

#[test]
fn damaged_files_are_read_or_refused() {
    let mut rng = Rng::with_seed(1);
    for (name, sample) in SAMPLES {
        assert!(read(name, sample, false).is_some(), "{name}");
        let read = (0..3000).filter(|round| {
            read(name, &damaged(&mut rng, sample), name.ends_with("mtx") && round % 2 == 0).is_some()
        });
        assert!((1..3000).contains(&read.count()), "{name}");
    }
}

#[test]
fn damaged_streams_and_drawn_answers_are_read_or_refused() {
    let mut rng = Rng::with_seed(2);
    let problems = ["rooks", "dominoes", "rectangles"]
        .map(|variant| Instance::from_toml(&format!("variant = '{variant}'\nsize = [2, 3]")).unwrap());
    let (mut boards, mut answers) = (0, 0);
    for round in 0..6000 {
        let stream = damaged(&mut rng, b"2\n2\n.X\n..\n1 3\n.~.\n0\n");
        _ = Variant::default().on_each("a", &stream[..], true, |_| {
            boards += 1;
            Ok(())
        });
        let drawing = damaged(&mut rng, b"title\n\n< > ^\na a v\n");
        let verdict = problems[round % 3].verify_stream("a", &drawing[..], &Default::default());
        answers += usize::from(verdict.err().is_none_or(|error| error.exit() == Exit::Refused));
    }
    assert!(boards > 100 && answers > 100);
}

#[test]
fn any_layout_of_a_board_gives_the_same_cells() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..1000 {
        let (rows, columns) = (rng.usize(1..5), rng.usize(1..5));
        let cells: Vec<&str> = (0..rows * columns).map(|_| [".", "#", "~"][rng.usize(..3)]).collect();
        let mut pick = |options: &[&'static str]| options[rng.usize(..options.len())];
        let (gap, end, indent) =
            (pick(&["", " ", "\t", "\u{a0}"]), pick(&["\n", "\r\n", "\r", " \n\n"]), pick(&["", "  ", "\t"]));
        let mut lines: Vec<String> =
            cells.chunks(columns).map(|row| indent.to_owned() + &row.join(gap)).collect();
        lines.insert(0, pick(&["", "SIZE"]).replace("SIZE", &format!("{rows} {columns}")));
        let text = pick(&["", "\u{feff}"]).to_owned() + &lines.join(end) + pick(&["", "\n", "\n0\n"]);
        let bytes = match rng.u8(..3) {
            0 => text.into_bytes(),
            order => "\u{feff}"
                .encode_utf16()
                .chain(text.encode_utf16())
                .flat_map(|unit| if order == 1 { unit.to_le_bytes() } else { unit.to_be_bytes() })
                .collect(),
        };
        let instance = read("a.txt", &bytes, false).unwrap_or_else(|| panic!("{bytes:?}"));
        let problem = instance.problem().unwrap();
        assert_eq!(problem.board().columns() as usize, columns);
        assert!(problem.board().cells().map(|cell| &problem.board().tile(cell).symbol).eq(&cells));
    }
}
