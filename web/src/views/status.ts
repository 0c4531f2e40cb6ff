// The line that says how the solve stands.

import { box, element, fill, prose } from "../dom.ts";
import { type Fault, type Progress, STOPPED, type Summary } from "../solver/protocol.ts";

const STAGES: Record<string, string> = {
  Waiting: "Reading",
  Reducing: "Finding the reduction",
  Searching: "Searching",
  Checking: "Checking the answer",
};

function show(state: string, badge: string, value: string | null, sentence: string): void {
  box("answer").dataset.state = state;
  box("stop").hidden = state !== "running";
  fill(box("badge"), badge);
  fill(box("value"), value);
  fill(box("conclusion"), ...prose(sentence));
  fill(box("time"));
}

/** A quick solve leaves the last answer in place, so that nothing flickers. */
export function showPending(): void {
  box("answer").ariaBusy = "true";
}

export function showSettled(): void {
  box("answer").ariaBusy = "false";
}

export function showProgress({ stage, value, bound }: Progress): void {
  const known = [
    value !== null && `the best value so far is ${value}`,
    bound !== null && `no answer is better than ${bound}`,
  ];
  show("running", `${STAGES[stage] ?? stage}…`, value, known.filter(Boolean).join("; "));
}

export function showError({ exit, cures, place, message }: Fault): void {
  const isByText = place !== null && cures.length === 0;
  const badge = exit === STOPPED ? "Stopped" : cures.length > 0 ? "How is this meant?" : "Not solved";
  show("error", badge, null, isByText ? message : "");
}

export function showSummary({ status, value, conclusion, missed, milliseconds }: Summary): void {
  const badge = { optimal: "Optimal", infeasible: "Infeasible", unbounded: "Unbounded", limit: "Stopped" }[status];
  show(status, badge, value, conclusion.replace(/^(infeasible|unbounded|interrupted): /, ""));
  if (missed !== null) box("conclusion").append(element("span", { className: "missed" }, ...prose(missed)));
  box("time").dataset.milliseconds = String(milliseconds);
  fill(box("time"), milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`);
}
