import { hosts } from "./hosts.ts";
import { orchestrations } from "./orchestration.ts";
import { recipes } from "./recipes.ts";
import { restarts } from "./restarts.ts";
import { filesOf } from "./sample.ts";
import { upgrades } from "./upgrades.ts";

export const ALL_SAMPLES = Object.entries({ restarts, upgrades, hosts, recipes, orchestrations }).flatMap(
  ([topic, samples]) =>
    Object.entries(samples).flatMap(([verdict, trees]) =>
      Object.entries(trees).map(([title, tree]) => ({
        title: `${topic}, ${verdict}: ${title}`,
        expected: verdict === "quiet" ? [] : verdict.split(" "),
        hasNoFix: title.includes("(no fix)"),
        files: filesOf(tree),
      })),
    ),
);
