import { expect, test } from "vitest";
import { connect } from "./client.ts";

test("marks a mistake in belay.yaml on its line, as it is typed", async () => {
  const client = await connect({ "belay.yaml": "exclude: []\nsaltVersion: 3006.20\n" });
  expect(await client.problems()).toEqual(["belay.yaml:2 belay/invalid-settings"]);
  await client.open("belay.yaml", undefined, "yaml");
  await client.change("belay.yaml", 'saltVersion: "3006.20"\n');
  expect(await client.problems()).toEqual([]);
});
