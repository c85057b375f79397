import { append } from "../../base/collections.ts";
import { touches } from "../../base/text/span.ts";
import type { Finding } from "../../model/finding.ts";
import { type Fix, isFix } from "../../model/fix.ts";

/** A role's task has one finding however many plays use it, so its fix takes in the edits that each of them needs. */
export function withFixesForEveryRun(findings: readonly Finding[]): Finding[] {
  const keyOf = ({ rule, at }: Finding, { title }: Fix): string => `${rule} ${at.start} ${title}`;
  const alike = new Map<string, Fix[]>();
  for (const finding of findings)
    for (const fix of finding.plan?.().filter(isFix) ?? []) append(alike, keyOf(finding, fix), fix);
  return findings.map((finding) => ({
    ...finding,
    plan:
      finding.plan &&
      (() =>
        (finding.plan?.() ?? []).map((plan) =>
          isFix(plan) ? joined(plan, alike.get(keyOf(finding, plan)) ?? []) : plan,
        )),
  }));
}

function joined(own: Fix, others: readonly Fix[]): Fix {
  const edits = [...own.edits];
  for (const other of others)
    if (!other.edits.some(({ at }) => edits.some((edit) => edit.at.path === at.path && touches(edit.at, at))))
      edits.push(...other.edits);
  return { ...own, edits };
}
