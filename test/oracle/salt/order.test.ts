import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { reportOrder } from "../../../server/salt/report/order.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";
import { SALT_RELEASES } from "../../support/salt.ts";
import { CUSTOM_STATES, graphOf } from "./graphs.ts";
import { applyWithSalt, linesOf } from "./real-salt.ts";

const COUNT = Number(process.env.BELAY_GRAPHS ?? 60);
/** Salt takes longer over each graph as the tree grows. */
const GRAPHS_PER_TREE = 250;

async function compare(release: string, graphs: ReturnType<typeof graphOf>[]) {
  const files = Object.assign({}, CUSTOM_STATES, ...graphs.map((graph) => graph.files));
  const names = graphs.map(({ applied }) => applied);
  const results = await applyWithSalt(release, files, names, { mock: false });
  const workspace = workspaceOf(files, { roots: [ROOT], saltVersion: release });
  return graphs.map((graph, index) => {
    const { ran, errors } = results[index];
    const report = reportOrder(workspace, graph.applied);
    const isRefused = report.obstacles.some(({ refuses }) => refuses);
    // Salt 3006 finds a long cycle only as it runs, and fails the states on it.
    const isBroken = errors || (isRefused && ran.some(({ failure }) => failure?.includes("Recursive requi")));
    const isListener = ({ id }) => id.startsWith("listener_");
    // A `listen` whose target is missing adds a failed result, which is no call.
    const calls = ran?.filter(({ failure }) => !failure?.startsWith("Referenced state")) ?? [];
    // Belay lists every call that `listen` can add, and Salt makes none for a state that it skipped.
    const listeners = (steps) => (calls.some(({ skipped }) => skipped) ? [] : steps);
    const salt = isBroken
      ? "refused"
      : linesOf([...calls.filter((call) => !isListener(call)), ...listeners(calls.filter(isListener))]);
    const belay = isRefused ? "refused" : linesOf([...report.states, ...listeners(report.listeners)]);
    return { ...graph, salt, belay, errors, agrees: isDeepStrictEqual(salt, belay) };
  });
}

test.concurrent.for(SALT_RELEASES)(`orders ${COUNT} random graphs as Salt %s runs them`, async (release) => {
  const all = [];
  for (let first = 0; first < COUNT; first += GRAPHS_PER_TREE) {
    const seeds = Array.from({ length: Math.min(GRAPHS_PER_TREE, COUNT - first) }, (_, index) => first + index);
    all.push(...(await compare(release, seeds.map(graphOf))));
  }
  const [plain, withPrereq] = [false, true].map((uses) => all.filter(({ usesPrereq }) => usesPrereq === uses));
  const tally = (graphs) => `${graphs.filter(({ agrees }) => agrees).length} of ${graphs.length}`;
  const refused = all.filter(({ salt }) => salt === "refused").length;
  console.log(
    `Salt ${release}: ${tally(plain)} agree without prereq, ${tally(withPrereq)} with it. Salt refused ${refused}.`,
  );
  expect(refused).toBeLessThan(all.length / 3);
  expect(plain.filter(({ agrees }) => !agrees).slice(0, 1)).toEqual([]);
  expect(withPrereq.filter(({ agrees }) => !agrees).length).toBeLessThanOrEqual(withPrereq.length / 100);
});
