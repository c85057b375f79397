import { expect, test } from "vitest";
import { UpgradeError } from "../../../upgrade/model/error.ts";
import { movingFleet } from "../../../upgrade/rollout/moving.ts";

/** A master on which one minion answers with this phase. With none, the master knows no such minion. */
function master(id: string, phase?: string) {
  const sent: string[] = [];
  const send = async (ids, { verb }) => {
    if (phase === undefined) throw new UpgradeError("The master no longer knows these minions.");
    return String(sent.push(`${verb} ${ids}`));
  };
  return {
    sent,
    send,
    read: async () => new Map([[id, { output: `phase=${phase}\npackage=1\nat=${id}`, error: "" }]]),
  };
}

const HOSTS = [{ id: "old", newId: "new" }];

test.each([
  ["applying", undefined, "old"],
  [undefined, "proving", "new"],
  ["proving", "proving", "new"],
  ["rolled-back", "", "old"],
  // It has not left, and a stranger has its new id.
  ["proving", "", undefined],
])(
  "with the phase %j at home and %j at the destination, the answer that counts is from %s",
  async (home, away, from) => {
    const fleet = movingFleet(master("old", home), master("new", away), HOSTS);
    const replies = await fleet.read(await fleet.send(["old"], { verb: "status" }));
    expect(replies.get("old")?.output.split("at=")[1]).toBe(from);
    expect(replies.has("new")).toBe(false);
  },
);

test("an order goes only home, and it is an outage only if neither place can be asked", async () => {
  const [home, away] = [master("old", ""), master("new", "")];
  for (const verb of ["start", "confirm"]) await movingFleet(home, away, HOSTS).send(["old"], { verb });
  expect([home.sent, away.sent]).toEqual([["start old", "confirm old"], ["confirm new"]]);
  await expect(movingFleet(master("old"), master("new"), HOSTS).send(["old"], { verb: "status" })).rejects.toThrow(
    UpgradeError,
  );
});
