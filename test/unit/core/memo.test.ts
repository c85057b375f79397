import { expect, test } from "vitest";
import { memoryFiles } from "../../../server/base/workspace/files.ts";
import { query, Workspace } from "../../../server/base/workspace/workspace.ts";

function setUp() {
  const texts = new Map([
    ["/a", "one"],
    ["/b", "two"],
  ]);
  const workspace = new Workspace(memoryFiles(texts), { folders: ["/"] });
  const ran = [];
  const length = query((workspace, path) => ran.push(`length ${path}`) && workspace.file(path)?.text.length);
  const double = query((workspace, path) => ran.push(`double ${path}`) && 2 * length(workspace, path));
  const edit = (path, text) => {
    texts.set(path, text);
    workspace.edited(path);
    ran.length = 0;
  };
  return { workspace, ran, edit, doubled: (...paths) => paths.map((path) => double(workspace, path)) };
}

test("an edit runs again only what read it, and stops where a result is the same", () => {
  const { ran, edit, doubled } = setUp();
  expect(doubled("/a", "/b")).toEqual([6, 6]);
  edit("/a", "three");
  expect([doubled("/a", "/b"), ran]).toEqual([
    [10, 6],
    ["length /a", "double /a"],
  ]);
  edit("/a", "seven");
  expect([doubled("/a", "/b"), ran]).toEqual([[10, 6], ["length /a"]]);
});

test("what is long unused is forgotten, and what is in use stays current", () => {
  const { ran, edit, doubled } = setUp();
  doubled("/a", "/b");
  for (let count = 0; count < 600; count++) {
    edit("/a", "x".repeat(count));
    expect(doubled("/a")).toEqual([2 * count]);
  }
  edit("/c", "");
  expect([doubled("/a", "/b"), ran]).toEqual([
    [1198, 6],
    ["double /b", "length /b"],
  ]);
});

test("what is supposed changes only what reads it, and the old results come back without being computed", () => {
  const { workspace, ran, edit, doubled } = setUp();
  doubled("/a", "/b");
  ran.length = 0;
  const texts = Object.entries({ "/a": "three", "/new/c": "x" });
  const seen = workspace.supposing(texts, () => [...doubled("/a", "/b", "/new/c"), workspace.isFolder("/new")]);
  expect([seen, ran]).toEqual([
    [10, 6, 2, true],
    ["length /a", "double /a", "double /new/c", "length /new/c"],
  ]);
  ran.length = 0;
  expect([doubled("/a", "/b"), ran, workspace.isFolder("/new"), workspace.file("/new/c")]).toEqual([
    [6, 6],
    [],
    false,
    undefined,
  ]);
  edit("/a", "four");
  expect(doubled("/a")).toEqual([8]);
});

test("a supposition that is broken off leaves nothing behind", () => {
  const { workspace, doubled } = setUp();
  const work = () => {
    throw new Error(String(doubled("/a")));
  };
  expect(() => workspace.supposing([["/a", "three"]], work)).toThrow("10");
  expect(doubled("/a")).toEqual([6]);
});
