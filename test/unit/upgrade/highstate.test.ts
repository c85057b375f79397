import { describe, expect, test } from "vitest";
import { inEditorWords } from "../../../client/upgrade/wording.ts";
import { Facts } from "../../../upgrade/host/protocol.ts";
import { leftOutByCause } from "../../../upgrade/model/plan.ts";
import { checkRequest } from "../../../upgrade/rollout/options.ts";
import { judgeHighstate } from "../../../upgrade/salt/highstate/judge.ts";
import { checkHighstates } from "../../../upgrade/salt/highstate/survey.ts";
import { satisfies } from "../../../upgrade/salt/highstate/versions.ts";
import { SALT_PLATFORMS } from "../../../upgrade/salt/platforms.ts";

const REQUEST = { target: "*", to: "3008.4" };
const factsOf = (...lines: string[]) => new Facts({ output: lines.join("\n"), error: "" });
const MYSQL = 'uses=highstate\tstates\tmysql_user.present\tthe state "clerk" in db';
const wants = (version: string) => `wants=highstate\t${version}\tthe state "salt" in base\tsurely`;

function judge(survey: string[], host: string[] = [], options = {}) {
  const findings = judgeHighstate(factsOf(...survey, "done=yes"), factsOf("package=3006.25", ...host), {
    ...REQUEST,
    ...options,
  });
  return { problems: findings.problems.map(({ sentence }) => sentence), notes: findings.notes };
}

test.each([
  ...[
    "3008.4",
    "3008.4-0",
    "1:3008.4-0.el9",
    "3008.*",
    "3008*",
    "3008.4*",
    "*",
    ">=3006.25",
    ">=3006,<3009",
    "!=3008.1",
    ">=3008.*",
    "odd",
  ].map((wanted) => [wanted, true]),
  ...["3006.25", "3006.*", "3008.40", "3008.5", "<3008", ">=3006, <3007", ">3008.4", "!=3008.4", "<=3006.*"].map(
    (wanted) => [wanted, false],
  ),
])("3008.4 satisfies %s: %s", (wanted, expected) => {
  expect(satisfies("3008.4", wanted)).toBe(expected);
});

describe("a module that the target lacks", () => {
  test("blocks, with the state and the remedy, in the terminal and in the editor", () => {
    const [sentence] = judge([MYSQL]).problems;
    expect(sentence).toBe(
      'Its highstate uses mysql_user.present (the state "clerk" in db), which 3008.4 lacks: pass --pip saltext-mysql, or pass --allow-broken-highstate.',
    );
    expect(inEditorWords(sentence)).toMatch(
      /: add saltext-mysql to "Pip packages" under Options, or turn on "Allow broken highstate" under Options\.$/,
    );
  });

  test.each([
    ["--pip names its extension", [], { pip: ["Saltext.MySQL>=1"] }, 0],
    ["the host has its extension", ["extra=saltext-mysql==1.0.0"], {}, 0],
    ["another package has it", ["supplies=states mysql_user"], { pip: ["acme"] }, 0],
    ["the target still has it", [], { to: "3006.26" }, 0],
    ["its flag is given", [], { allowBrokenHighstate: true }, 0],
    ["the other risk's flag is given", [], { allowVersionConflict: true }, 1],
    ["--pip names another extension", [], { pip: ["saltext-mysqlx"] }, 1],
    ["its extension is left behind", ["extra=saltext-mysql==1.0.0"], { skipSaltPip: true }, 1],
  ])("where %s", (_, host, options, problems) => {
    expect(judge([MYSQL], host, options).problems).toHaveLength(problems);
  });
});

test.each([
  ["3006.25", [], {}, 1],
  ["3006.25", [], { allowBrokenHighstate: true }, 1],
  ["3006.25", [], { allowVersionConflict: true }, 0],
  ["3008.4", [], {}, 0],
  ["latest", ["candidate=3008.5"], {}, 1],
  ["latest", ["candidate=3008.4", "offered=3008.5"], {}, 0],
  ["latest", ["candidate=3008.5", "held=salt-minion"], {}, 0],
  ["latest", ["offered=3009.0-0", "offered=3008.5-0"], {}, 1],
])("a state that asks for %s, on a host with %j and with %j, makes %i problems", (version, host, options, problems) => {
  expect(judge([wants(version)], host, options).problems).toHaveLength(problems);
});

test("a highstate that is absent, fails already or can't be rendered is a note", () => {
  expect(judge(["empty=highstate"])).toEqual({ problems: [], notes: ["It has no highstate."] });
  expect(judge(["fails=highstate\tNo SLS"])).toEqual({
    problems: [],
    notes: ["Its highstate fails already, so it was not checked: No SLS."],
  });
  expect(judgeHighstate(factsOf(MYSQL, "trouble=It took over 150 s"), factsOf(), REQUEST)).toEqual({
    problems: [],
    notes: ["Its highstate could not be checked: It took over 150 s."],
  });
});

test("hosts with one cause are one line, whatever else blocks them", () => {
  const hosts = Array.from({ length: 800 }, (_, index) => ({
    id: `web${index}`,
    outcome: "blocked",
    causes: [{ key: "mysql", sentence: `State ${index}.` }, ...(index < 2 ? [{ key: "disk", sentence: "Full." }] : [])],
  }));
  expect(leftOutByCause({ hosts }).map(({ ids, sentence }) => [ids.length, sentence])).toEqual([
    [800, "On web0, for one: State 0."],
    [2, "Full."],
  ]);
});

describe("rendering", () => {
  /** The jobs that preflight sends, as their size and whether they carry the whole script. */
  async function jobsFor(count: number, from: string, states: string, options = {}, forgetful = "") {
    const jobs: [readonly string[], boolean][] = [];
    const fleet = {
      send: async (ids, _script, isWhole) => String(jobs.push([ids, isWhole]) - 1),
      async read(job) {
        const [ids] = jobs[job];
        const isSkipped = (id) => id === forgetful && ids.length > 1;
        const replyOf = (id) =>
          isSkipped(id) ? { output: "", isSkipped: true } : { output: "done=yes\nsurveyed=yes" };
        return new Map(ids.map((id) => [id, replyOf(id)]));
      },
    };
    const facts = factsOf(`daemon=1,${from}`, `states=${states}`);
    const hosts = Array.from({ length: count }, (_, index) => ({ id: `web${index}`, platform: "linux", facts }));
    const planning = {
      run: "r",
      request: { ...REQUEST, ...options },
      clock: { now: () => 0, sleep() {} },
      progress() {},
    };
    await checkHighstates({ fleet, platforms: SALT_PLATFORMS }, hosts, planning);
    return jobs.map(([ids, isWhole]) => [ids.length, isWhole]);
  }

  test("goes 20 hosts at a time, and asks again only where the script was missing", async () => {
    expect(await jobsFor(45, "3006.25", "leave-salt", {}, "web21")).toEqual([
      [20, false],
      [20, false],
      [1, false],
      [5, false],
    ]);
  });

  test.each([
    ["3008.4", "may-move-salt", {}, 0],
    ["3008.3", "leave-salt", {}, 0],
    ["3008.3", "may-move-salt", {}, 1],
    ["3008.3", "unknown", {}, 1],
    ["3008.3", "may-move-salt", { allowVersionConflict: true }, 0],
    ["3006.25", "leave-salt", { allowVersionConflict: true }, 1],
    ["3006.25", "may-move-salt", { allowVersionConflict: true, allowBrokenHighstate: true }, 0],
  ])("from %s, where the states are %s and with %j, takes %i jobs", async (from, states, options, jobs) => {
    expect(await jobsFor(1, from, states, options)).toHaveLength(jobs);
  });
});

test("--pip takes requirements, and nothing that pip would read as an option or an address", () => {
  checkRequest({ ...REQUEST, pip: ["saltext-mysql", "saltext.vault[a,b]>=1.2,<2", "x==1.*"] });
  for (const word of ["", "--index-url=x", "a b", "https://x/a.whl", "a;b", "a==1,", "a\nb", "salt==3008.4"])
    expect(() => checkRequest({ ...REQUEST, pip: [word] }), word).toThrow(/^--pip /);
  expect(() => checkRequest({ ...REQUEST, pip: ["a"], agent: "puppet" })).toThrow(
    /only goes with the built-in upgrade of Salt/,
  );
});
