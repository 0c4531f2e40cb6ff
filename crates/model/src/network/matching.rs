//! Transshipments that are bipartite matchings: no node but the root passes more than one unit.

use base::Numbers;
use base::memory::{NONE, collected, filled, push};
use flow::{Bipartite, Matching, WeightedMatching};

use super::transshipment::{Shipped, Transshipment};
use crate::run::Run;
use crate::{Error, Form};

const ROOT: usize = 0;
const LEFT: usize = 0;
const RIGHT: usize = 1;

#[derive(Clone, Copy)]
struct Vertex {
    side: usize,
    /// Its number on that side.
    place: u32,
    /// The edge that joins it to the root, or [`NONE`] if it has a supply and so must be matched.
    own: u32,
}

struct Sides {
    vertices: Vec<Vertex>,
    /// An edge that ends at the root gets a vertex of its own there, which these counts include.
    counts: [usize; 2],
    /// The edges that are nobody's own, and their ends on each side.
    edges: Vec<u32>,
    places: Vec<[u32; 2]>,
}

impl Sides {
    fn of(problem: &Transshipment) -> Result<Option<Sides>, Error> {
        // For each node: how many edges enter it and the last of them, and the same for those that leave.
        let mut degrees = filled(problem.supplies.len(), [(0u32, NONE); 2])?;
        for (edge, &[tail, head]) in (0..).zip(&problem.ends) {
            for (node, side) in [(head, LEFT), (tail, RIGHT)] {
                degrees[node as usize][side] = (degrees[node as usize][side].0 + 1, edge);
            }
        }
        let root = Vertex { side: LEFT, place: NONE, own: NONE };
        let mut sides = Sides { vertices: vec![root], counts: [0; 2], edges: Vec::new(), places: Vec::new() };
        for (&supply, degrees) in problem.supplies.iter().zip(&degrees).skip(1) {
            let is_on = |&side: &usize| match degrees[side] {
                (0, _) => supply == [1, -1][side],
                (1, own) => {
                    let own = own as usize;
                    supply == 0 && problem.ends_of(own)[side] == ROOT && problem.capacity(own) == Some(1)
                }
                _ => false,
            };
            let Some(side) = [LEFT, RIGHT].into_iter().find(is_on) else { return Ok(None) };
            push(
                &mut sides.vertices,
                Vertex { side, place: sides.counts[side] as u32, own: degrees[side].1 },
            )?;
            sides.counts[side] += 1;
        }
        for edge in 0..problem.ends.len() {
            let ends = problem.ends_of(edge);
            if ends.iter().any(|&end| sides.vertices[end].own == edge as u32) {
                continue;
            }
            let mut places = ends.map(|end| sides.vertices[end].place);
            for side in [LEFT, RIGHT].into_iter().filter(|&side| ends[side] == ROOT) {
                places[side] = sides.counts[side] as u32;
                sides.counts[side] += 1;
            }
            push(&mut sides.edges, edge as u32)?;
            push(&mut sides.places, places)?;
        }
        Ok(Some(sides))
    }

    fn required(&self, side: usize) -> usize {
        self.vertices[1..].iter().filter(|vertex| vertex.side == side && vertex.own == NONE).count()
    }

    /// The number that the engine gives the vertex at a place.
    fn number(&self, side: usize, place: u32) -> usize {
        side * self.counts[LEFT] + place as usize
    }
}

impl Transshipment {
    /// `None` if it is no matching, or if one leaves a supply unmet.
    pub(super) fn as_matching(&self, run: &mut Run) -> Result<Option<Shipped>, Error> {
        let Some(sides) = Sides::of(self)? else { return Ok(None) };
        let required = [LEFT, RIGHT].map(|side| sides.required(side));
        let full_side = [LEFT, RIGHT].into_iter().find(|&side| required[side] == sides.counts[side]);
        let own_cost = |node: usize| match sides.vertices[node].own {
            NONE => 0,
            own => self.costs.get(own as usize),
        };
        let cost = |link: usize| {
            let edge = sides.edges[link] as usize;
            self.costs.get(edge) + self.ends_of(edge).map(own_cost).iter().sum::<i128>()
        };
        let shared = (0..sides.edges.len()).map(|link| Some(cost(link))).reduce(|a, b| a.filter(|_| a == b));
        // If each link has just one end that must be matched, or one on a side of such, a largest matching serves them.
        let pays = |vertex: &Vertex| {
            vertex.place != NONE && vertex.own == NONE && full_side.is_none_or(|side| side == vertex.side)
        };
        let has_one_payer = |&edge: &u32| {
            let [tail, head] = self.ends_of(edge as usize);
            pays(&sides.vertices[tail]) != pays(&sides.vertices[head])
        };
        let must_fill = required != [0, 0];
        let fits = if must_fill {
            sides.edges.iter().all(has_one_payer)
        } else {
            shared.flatten().is_none_or(|cost| cost < 0)
        };
        if !fits || shared.is_none() {
            return Ok(None);
        }

        let links = sides.places.iter().map(|&[left, right]| (left as usize, right as usize));
        let mut graph = Bipartite::from_edges(sides.counts[LEFT], sides.counts[RIGHT], links)?;
        let size = (sides.counts[LEFT] + sides.counts[RIGHT], sides.edges.len());
        let mut prices = filled(size.0, 0i128)?;
        // What each vertex that must be matched is worth, beside its price.
        let (chosen, rebate) = if let Some(cost) = shared.flatten() {
            let solve = |options| {
                graph.set_options(options);
                graph.max_matching()
            };
            let best = run.engine(Form::Matching, size, solve, Matching::engines)??;
            best.cover().filter(|_| !must_fill).for_each(|vertex| prices[vertex] = -cost);
            (collected(best.pairs().map(|pair| pair.edge))?, cost)
        } else {
            let solve = |options| {
                graph.set_options(options);
                match must_fill {
                    true => graph.cheapest_largest_matching(cost),
                    false => graph.heaviest_matching(|link| -cost(link)),
                }
            };
            let best = run.engine(Form::Assignment, size, solve, WeightedMatching::engines)??;
            best.prices().for_each(|(vertex, price)| prices[vertex] = price);
            (collected(best.pairs().map(|pair| pair.edge))?, best.bonus())
        };

        let mut flows = Numbers::zeros(self.ends.len())?;
        let mut unmet = required[LEFT] + required[RIGHT];
        for link in chosen {
            let edge = sides.edges[link] as usize;
            flows.set(edge, 1)?;
            for (side, end) in self.ends_of(edge).into_iter().enumerate() {
                match sides.vertices[end].own {
                    // The root has no price to spare, so the vertex at the other end pays.
                    _ if end == ROOT => {
                        let numbers =
                            [side, 1 - side].map(|side| sides.number(side, sides.places[link][side]));
                        prices[numbers[1]] += prices[numbers[0]];
                    }
                    NONE => unmet -= 1,
                    own => flows.set(own as usize, 1)?,
                }
            }
        }
        let potential = |(node, vertex): (usize, &Vertex)| {
            let rebate = if pays(vertex) { rebate } else { 0 };
            [1, -1][vertex.side] * (own_cost(node) + prices[sides.number(vertex.side, vertex.place)] - rebate)
        };
        let potentials = [0].into_iter().chain(sides.vertices.iter().enumerate().skip(1).map(potential));
        Ok((unmet == 0)
            .then_some(Shipped::Optimal { flows, potentials: Numbers::try_from_iter(potentials)? }))
    }
}
