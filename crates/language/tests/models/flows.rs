//! What is a flow on paper is still one after lowering.

use crate::{on_board, solve};

const ROTA: &str = "var x = binary for p in range(6) for d in range(5); let w = (3 * p + 5 * d) % 7 for p, d in x; \
                    sum(x[p, :]) <= 3 for p in range(6)";
const IMAGE: &str =
    "var x = binary for cell in cells; let gain = sum(((7 * r + 3 * c) % 9 - 4) * x[r, c] for r, c in cells)";
const TERRAIN: &str =
    "var h = integer(0, 9) for cell in cells; let w = (7 * r + 3 * c) % 9 for r, c in cells";

#[test]
fn a_goal_of_logic_is_a_minimum_cut_whether_neighbours_agree_or_differ() {
    for sign in ["+", "-"] {
        let text = format!("{IMAGE}; maximize gain {sign} sum(x[a] != x[b] for a, b in pairs())");
        let reduction = solve(&text, on_board(&["....."; 5])).reduction;
        assert!(reduction.to_string().starts_with("a minimum cut"), "{sign}: {reduction}");
    }
}

#[test]
fn lowering_keeps_a_flow() {
    let days = "for d in range(5)";
    for (start, rest) in [
        (ROTA, format!("minimize sum(max(0, 4 - sum(x[:, d])) {days})")),
        (ROTA, format!("minimize sum(abs(sum(x[:, d]) - 3.7) {days})")),
        (ROTA, format!("minimize sum(max(0, 30 - 8 * sum(x[:, d])) {days})")),
        (ROTA, format!("minimize sum((sum(x[:, d]) - 4) ** 2 {days})")),
        (ROTA, format!("minimize sum(max(0, 5 - sum(x[:, d])) ** 2 {days})")),
        (ROTA, format!("maximize sum(min(2, sum(x[:, d])) {days})")),
        (ROTA, format!("maximize sum(any(x[:, d]) {days})")),
        (ROTA, format!("maximize sum(sum(x[:, d]) > 0 {days})")),
        (ROTA, format!("maximize min(sum(x[:, d]) {days})")),
        (ROTA, format!("minimize max(abs(sum(x[:, d]) - d) {days})")),
        (ROTA, "maximize min(sum(x[:, 0]), sum(x[:, 1]))".into()),
        (ROTA, format!("sum(x[:, d]) > 2 {days}; minimize max(0.5 * w[k] * x[k] for k in x)")),
        (ROTA, format!("x[0, d] or x[1, d] or any(x[p, d] for p in [2, 3]) {days}; minimize sum(w[k] * x[k] for k in x)")),
        (ROTA, format!("abs(sum(x[:, d]) - 3) <= 1 {days}; minimize sum(x[k] != w[k] % 2 for k in x)")),
        (ROTA, format!("not all(x[:, d]) {days}; maximize sum(w[k] * x[k] for k in x)")),
        (ROTA, format!("sum(x[:, d]) >= 2 {days}; minimize sum(x[0, d] and x[1, d] {days}) - sum(x)")),
        (IMAGE, "maximize gain - sum(x[a] != x[b] for a, b in pairs('king'))".into()),
        (IMAGE, "maximize gain - sum(abs(x[a] - x[b]) + (x[a] - x[b]) ** 2 for a, b in pairs())".into()),
        (IMAGE, "maximize gain + sum(x[a] * x[b] + (x[a] == x[b]) - (x[a] or x[b]) for a, b in pairs())".into()),
        (IMAGE, "maximize gain + sum(3 * all(x[r, :]) - 2 * any(x[:, r]) for r in rows)".into()),
        (IMAGE, "maximize gain + sum(3 * (sum(x[r, :]) == 5) - 2 * (sum(x[:, r]) >= 1) for r in rows)".into()),
        (IMAGE, "not (x[a] and x[b]) for a, b in pairs(); maximize gain".into()),
        (IMAGE, "not x[a] or all(x[b] for b in neighbours(a, [(-1, -1), (-1, 0), (-1, 1)])) for a in x; maximize gain".into()),
        (IMAGE, "x[r, 0] == max(x[r, 0], x[r, 1], x[0, r]) for r in rows; maximize gain".into()),
        (TERRAIN, "minimize sum(abs(h[c] - w[c]) for c in h) + sum(abs(h[a] - h[b]) for a, b in pairs())".into()),
        (TERRAIN, "abs(h[a] - h[b]) <= 1 for a, b in pairs(); minimize sum((h[c] - w[c]) ** 2 for c in h)".into()),
        (TERRAIN, "h[a] <= h[b] for a, b in pairs(); minimize max(abs(h[c] - w[c]) for c in h)".into()),
        (TERRAIN, "h[c] >= w[c] for c in rim; minimize sum(max(h[r, :]) - min(h[:, r]) for r in rows) + sum(h)".into()),
    ] {
        let solution = solve(&format!("{start}; {rest}"), on_board(&["....."; 5]));
        assert!(solution.reduction.is_flow() && solution.certificate.is_proof(), "{rest}: {}", solution.reduction);
    }
}
