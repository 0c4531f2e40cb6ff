//! The one road from a problem to a checked solution: state the model, solve it, decode, check.

use model::plain::Run;
use web_time::Instant;

use crate::kinds::{Purpose, Statement, Verdict};
use crate::stated::{Job, Outcome, Proof};
use crate::verify::score_side_by_side;
use crate::{
    Certificate, Error, Method, Options, Problem, Solution, Stage, Status, check_impossible, explain,
};

/// Solves a problem and checks the result.
///
/// # Errors
///
/// [`Error::Inapplicable`] if the method does not suit the problem, or one of the limits. An infeasible
/// problem or a time limit is a [`Status`], not an error.
pub fn solve(problem: &Problem, options: &Options) -> Result<Solution, Error> {
    let started = Instant::now();
    let mut run = Run::new(options);
    run.has_several_goals = problem.goals.len() > 1;
    let threads = base::threads_for(options.threads, problem.board.len());
    let mut why_searched = None;
    let found = match options.method {
        Method::Flow(_) => by_model(problem, threads, &mut run, &mut why_searched),
        _ => {
            why_searched = Some("`backtrack` was asked for".into());
            run.search("backtrack", |watch| problem.rules.kind.definition().backtrack(problem, watch))
        }
    };
    let verdict = match found {
        Err(Error::TimedOut) => Verdict::Unfinished(None, None),
        found => found?,
    };
    let mut stats = run.stats.clone();
    stats.reduce = started.elapsed().saturating_sub(stats.solve);

    run.enter(Stage::Checking);
    let checking = Instant::now();
    let mut solution = checked(problem, verdict, threads)?;
    stats.check = checking.elapsed();
    solution.stats = stats;
    solution.why_searched = why_searched;
    if solution.status == Status::Optimal && (options.explain || options.optima > 0) {
        explain::add_other_optima(problem, options, &mut run.explaining(), &mut solution)?;
    }
    Ok(solution)
}

fn by_model(
    problem: &Problem,
    threads: usize,
    run: &mut Run,
    why_searched: &mut Option<String>,
) -> Result<Verdict, Error> {
    run.enter(Stage::Reducing);
    let (model, decoder) = match problem.rules.kind.definition().state(problem, Purpose::Solve, &run.watch)? {
        Statement::Refuted(certificate) => return Ok(Verdict::Impossible(certificate)),
        Statement::Model(model, decoder) => (model, decoder),
    };
    let why_no_flow = |rows: &[usize]| decoder.why_no_flow(rows);
    let mut job =
        Job { run, decimals: problem.rules.decimals, why_no_flow: &why_no_flow, why_searched: None };
    let outcome = model.solve(&mut job);
    *why_searched = job.why_searched;
    let certificate = |proof| match proof {
        Proof::Search => Ok(Certificate::Search),
        proof => decoder.certificate(proof),
    };
    run.finish()?;
    Ok(match outcome? {
        Outcome::Optimal(primal, proof) => {
            let (answer, certificate) =
                base::join(threads, || decoder.answer(&primal), || certificate(proof));
            Verdict::Optimal(answer?, certificate?)
        }
        Outcome::Impossible(proof) => Verdict::Impossible(certificate(proof)?),
        Outcome::Unfinished(primal, bound) => {
            Verdict::Unfinished(primal.map(|primal| decoder.answer(&primal)).transpose()?, bound)
        }
    })
}

fn checked(problem: &Problem, verdict: Verdict, threads: usize) -> Result<Solution, Error> {
    let mut solution = Solution::new(Status::Limit);
    match verdict {
        Verdict::Optimal(answer, certificate) => {
            solution.status = Status::Optimal;
            solution.answer = Some(answer);
            solution.certificate = Some(certificate);
        }
        Verdict::Impossible(certificate) => {
            let (status, reason) = match certificate {
                Certificate::Search => {
                    (Status::Infeasible, problem.rules.kind.definition().nothing_found().into())
                }
                _ => check_impossible(problem, &certificate).map_err(|refusal| refusal.into_error())?,
            };
            solution.status = status;
            solution.reason = Some(reason);
            solution.certificate = Some(certificate);
        }
        Verdict::Unfinished(answer, bound) => {
            solution.answer = answer;
            solution.bound = bound.map(|bound| problem.number(bound));
        }
    }
    if let Some(answer) = &solution.answer {
        let reached = score_side_by_side(problem, answer, solution.certificate.as_ref(), threads)
            .map_err(|refusal| refusal.into_error())?;
        solution.value = reached.value();
        solution.score = Some(reached);
    }
    if solution.status == Status::Optimal {
        solution.bound = solution.value;
    }
    Ok(solution)
}
