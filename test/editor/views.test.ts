import { rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { writeTree } from "../protocol/tree.ts";
import { BELAY_VSIX, startEditor } from "./code-server.ts";
import { TREE } from "./tree.ts";
import { SOON, workbench } from "./workbench.ts";

const FILES = {
  ...TREE,
  "salt/agent/map.jinja": `
    {% set agent = salt['grains.filter_by']({
      'Debian': {'conf': '/etc/salt', 'service': 'salt-minion'},
      'FreeBSD': {'conf': '/usr/local/etc/salt', 'service': 'salt_minion'},
    }, default='Debian') %}`,
  "salt/agent/init.sls": `
    {% from "agent/map.jinja" import agent %}
    include:
      - web

    agent-config:
      file.managed:
        - name: {{ agent.conf }}/minion.d/master.conf
        - contents: "master: {{ pillar['master'] }}"

    agent:
      service.running:
        - name: {{ agent.service }}
        - watch:
          - file: agent-config
    {% for site in ['shop', 'blog'] %}
    site-{{ site }}:
      file.managed:
        - name: /etc/nginx/sites-enabled/{{ site }}
        - contents_pillar: sites:{{ site }}
        - require:
          - pkg: nginx
    {% endfor %}
    reload-nginx:
      cmd.run:
        - name: nginx -s reload
        - onchanges:
          - file: site-*`,
  "salt/series.sls": `
    on-{{ grains.os_family }}: test.nop
    {{ 'since' if grains.saltversioninfo[0] >= 3008 else 'until' }}-3008: test.nop`,
  "salt/many.sls": `
    {% for n in range(500) %}
    "<b>state-{{ n }}</b>":
      test.nop:
        - require: {{ ["<b>state-%d</b>" % (n // 2)] if n else [] }}
    {% endfor %}`,
};

let editor: Awaited<ReturnType<typeof startEditor>>;
let user: ReturnType<typeof workbench>;

// Untrusted, since all of this must work there.
beforeAll(async () => {
  editor = await startEditor({ files: FILES, extensions: [BELAY_VSIX], trusted: false });
  user = workbench(editor.page);
  await editor.open();
  await user.hideSideBar();
});
afterEach(({ task }) => task.result?.state === "fail" && user.keepFailure(task.id));
afterAll(() => editor?.close());

test("an untrusted workspace is checked, and runs nothing", async () => {
  await user.openFile("salt/minion.sls");
  await editor.page.locator(".squiggly-error").first().waitFor();
  for (const title of ["Run Upgrade", "Run Orchestration"]) {
    await user.command(`Belay: ${title}`);
    await user.notification("Belay runs nothing in a workspace that you have not trusted").waitFor();
    await user.command("Notifications: Clear All Notifications");
  }
});

test("the status bar shows the roots and the version", async () => {
  await editor.page.locator(".statusbar-item", { hasText: "salt/ · Salt 3006 + 3008" }).waitFor();
});

test("a finding's link opens the rule's page, with no network", async () => {
  await user.clickSquiggle();
  await user.hover();
  await editor.page.locator(".monaco-hover").getByText("salt/restart-in-run").click();
  await user.view().getByRole("heading", { name: "What happens" }).waitFor();
  await user.screenshot("rule-page");
});

test("the run order shows what is cut off, switches host, goes to the source and follows the typing", async () => {
  await user.command("View: Close All Editor Groups");
  await user.openFile("salt/agent/init.sls");
  await user.command("Belay: Show Run Order");
  const view = user.view();
  await view.getByText("The minion goes down here").waitFor();
  expect(await view.locator(".step.bad .id").allInnerTexts()).toEqual(["site-shop", "site-blog", "reload-nginx"]);
  expect(await view.locator("svg g").count()).toBe(5);
  await user.screenshot("run-order");

  await view.getByLabel("Host").selectOption("FreeBSD");
  await view.getByText("/usr/local/etc/salt").waitFor();

  await view.locator(".step").first().focus();
  for (const key of ["End", "ArrowUp", "Enter"]) await editor.page.keyboard.press(key);
  await editor.page.locator(".statusbar-item", { hasText: "Ln 16," }).waitFor();
  await editor.page.keyboard.type("page");
  await expect.poll(() => view.locator(".id").allInnerTexts(), SOON).toContain("page");
  await user.command("File: Revert File");
});

test("the run order holds 500 states, whose ids stay text", async () => {
  await user.command("View: Close All Editor Groups");
  await user.openFile("salt/many.sls");
  await user.command("Belay: Show Run Order");
  await user.view().locator(".step").first().focus();
  await editor.page.keyboard.press("End");
  expect(await user.view().locator(".step:focus .id").innerText()).toBe("<b>state-499</b>");
  await user.screenshot("run-order-large");
});

test("the rendered file marks unknown values, and switches host", async () => {
  await user.command("View: Close All Editor Groups");
  await user.openFile("salt/agent/init.sls");
  await user.command("Belay: Show Rendered File");
  const rendered = editor.page.locator('.monaco-editor[data-uri^="belay-rendered"]');
  await rendered.getByText("<unknown>").waitFor();
  await rendered.getByText("Host: Debian").waitFor();
  await user.screenshot("rendered");
  await rendered.getByText("Host: Debian").click();
  await user.pick("Render for", "FreeBSD");
  await rendered.getByText("salt_minion").waitFor();
});

test("both views keep their choices over a reload, and follow a renamed file", async () => {
  const { page } = editor;
  await user.command("View: Close All Editor Groups");
  await user.openFile("salt/series.sls");
  await user.command("Belay: Show Rendered File");
  const rendered = page.locator('.monaco-editor[data-uri^="belay-rendered"]');
  await rendered.getByText("Host: Debian").click();
  await user.pick("Render for", "Suse");
  await rendered.getByText("on-Suse").waitFor();
  await page.keyboard.press("Control+2");
  await user.command("Belay: Show Run Order");
  await user.view().getByText("since-3008").first().waitFor();
  await user.view().getByLabel("Salt").selectOption("3006");
  await user.view().getByText("until-3008").first().waitFor();

  await user.reload();
  await user.view().getByText("until-3008").first().waitFor();
  await rendered.getByText("on-Suse").waitFor();

  await page.keyboard.press("Control+1");
  await user.command("File: Reveal Active File in Explorer View");
  await page
    .locator(".explorer-folders-view:focus-within .monaco-list-row.focused", { hasText: "series.sls" })
    .waitFor();
  await page.keyboard.press("F2");
  await page.locator(".explorer-folders-view input").fill("moved.sls");
  await page.keyboard.press("Enter");
  const tabs = () => page.locator(".tab .label-name").allInnerTexts();
  await expect.poll(tabs, SOON).toEqual(["moved.sls", "moved.rendered.sls", "Run order: moved.sls"]);
  await user.view().getByText("until-3008").first().waitFor();

  rmSync(join(editor.folder, "salt/moved.sls"));
  await page.keyboard.press("Control+1");
  await user.command("View: Close Editor");
  await user.view().getByText("moved.sls is gone").waitFor();
  await rendered.getByText("This file is gone").waitFor();
  await user.hideSideBar();
});

test("settings above the folder, and the target of a link, are watched", async () => {
  await user.command("View: Close All Editor Groups");
  await user.openFile("salt/web.sls");
  const shows = (name: string, text: string, selector: string, hasText: string) => async () => {
    // The editor's watcher starts some time after it is asked for.
    writeTree(dirname(editor.folder), { [name]: text });
    return await editor.page.locator(selector, { hasText }).count();
  };
  const slowly = { ...SOON, interval: 1000 };
  await expect.poll(shows("belay.yaml", 'saltVersion: "3006.9"', ".statusbar-item", "Salt 3006.9"), slowly).toBe(1);

  writeTree(dirname(editor.folder), { "away/linked.sls": "" });
  symlinkSync(join(editor.folder, "../away/linked.sls"), join(editor.folder, "salt/linked.sls"));
  await user.command("View: Focus Problems (Errors, Warnings, Infos)");
  await expect
    .poll(
      shows(
        "away/linked.sls",
        "a: {cmd.run: [name: reboot]}\nb: test.nop",
        ".markers-panel .monaco-list-row",
        "linked.sls",
      ),
      slowly,
    )
    .toBe(1);
  await user.command("View: Toggle Panel Visibility");
});

test("the walkthrough opens", async () => {
  await user.command("View: Close All Editor Groups");
  await user.command("Welcome: Open Walkthrough...");
  await user.pick("", "Get started with Belay");
  await user.view().getByText("restarts the minion that is running it").waitFor();
  await user.screenshot("walkthrough");
});
