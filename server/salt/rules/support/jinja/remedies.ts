// Jinja's own errors say where it failed. These add what to write instead.

import type { Problem } from "../../../../model/finding.ts";
import { templateOf } from "../../../render/template.ts";
import type { Subject } from "../file-rule.ts";
import { remedyForHabit } from "./habits.ts";
import { remedyForExport } from "./missing-exports.ts";
import { remedyForName } from "./undefined-names.ts";

export function withRemedy(problem: Problem, subject: Subject): Problem {
  if (problem.severity === "info") return problem;
  const template = templateOf(subject.workspace, problem.at.path);
  const remedy =
    remedyForHabit(template, problem) ??
    remedyForName(subject, template, problem) ??
    remedyForExport(subject, template, problem);
  if (!remedy) return problem;
  const { at, message } = remedy.cause ?? problem;
  return { ...problem, at, message: `${message} ${remedy.advice}`, fixes: remedy.fix && [remedy.fix] };
}
