import { spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { writeTree } from "../protocol/tree.ts";
import { run } from "../support/cache.ts";
import { condaPackage, debianPackages } from "../support/packages.ts";

/** Belay as users get it, and a stand-in for the Salt extensions that also define the `sls` language. */
export const BELAY_VSIX = resolve("out/belay.vsix");
export const OTHER_VSIX = resolve("out/other-salt.vsix");

const QUIET_PROFILE = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.enableExperiments": false,
  "workbench.tips.enabled": false,
  "window.autoDetectColorScheme": true,
  "window.title": "${activeEditorShort}",
  "editor.minimap.enabled": false,
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "workbench.reduceMotion": "on",
  "editor.cursorBlinking": "solid",
  "files.autoSave": "off",
  "git.enabled": false,
};

const OFFLINE_BROWSER = [
  "--disable-gpu",
  "--disable-quic",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

interface EditorOptions {
  files: Record<string, string>;
  /** Packed extensions to install first. */
  extensions?: string[];
  trusted?: boolean;
}

/** VS Code, as code-server on loopback with a throwaway profile, in a Chromium that can reach nothing else. */
export async function startEditor({ files, extensions = [], trusted = true }: EditorOptions) {
  const prefix = condaPackage("code-server", "4.114.0");
  debianPackages("chromium", "fonts-dejavu-core");
  const home = mkdtempSync(join(tmpdir(), "belay-editor-"));
  const folder = writeTree(join(home, "infra"), files);
  mkdirSync(join(home, "data/User"), { recursive: true });
  writeFileSync(join(home, "data/User/settings.json"), JSON.stringify(QUIET_PROFILE));

  // Its extension host fails on any Node but its own.
  const node = join(prefix, "bin/node");
  const profile = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const entry = [join(prefix, "share/code-server/out/node/entry.js"), ...profile];
  const xdg = { XDG_CONFIG_HOME: `${home}/config`, XDG_DATA_HOME: `${home}/share`, XDG_STATE_HOME: `${home}/state` };
  const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}", ...xdg };
  if (extensions.length > 0) run(node, [...entry, ...extensions.map((vsix) => `--install-extension=${vsix}`)], { env });
  asOnDesktop(join(home, "extensions"));

  const flags = ["--auth=none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  if (trusted) flags.push("--disable-workspace-trust");
  const { origin, endServer } = await serve(() =>
    spawn(node, [...entry, ...flags, "--bind-addr=127.0.0.1:0"], { env, detached: true }),
  );

  const executablePath = run("sh", ["-c", "command -v chromium"]).trim();
  const browser = await chromium.launch({ executablePath, args: OFFLINE_BROWSER });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, colorScheme: "dark" });
  page.setDefaultTimeout(180_000);
  return {
    page,
    folder,
    /** Loads the workbench. `paths` are its start-up arguments that name a path, such as `openFile`. */
    async open(paths: Record<string, string> = {}) {
      const payload = Object.entries(paths).map(([key, path]) => [
        key,
        `vscode-remote://${new URL(origin).host}${path}`,
      ]);
      await page.goto(`${origin}/?${new URLSearchParams({ folder, payload: JSON.stringify(payload) })}`);
    },
    async close() {
      await browser.close();
      process.off("exit", endServer);
      endServer();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** code-server gives its own child 10 s to start, which a busy machine can miss. */
async function serve(start: () => ReturnType<typeof spawn>, tries = 20) {
  const server = start();
  const endServer = () => {
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
  };
  process.once("exit", endServer);
  try {
    return { origin: await originOf(server), endServer };
  } catch (error) {
    process.off("exit", endServer);
    if (tries === 1 || !/timed out/.test(error.message)) throw error;
    return serve(start, tries - 1);
  }
}

function originOf(server: ReturnType<typeof spawn>) {
  let log = "";
  return new Promise<string>((resolve, reject) => {
    server.on("close", () => reject(new Error(`code-server ended:\n${log}`)));
    for (const stream of [server.stdout, server.stderr]) {
      stream.on("data", (chunk) => {
        log += chunk;
        const origin = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)?.[1];
        if (origin) resolve(origin);
      });
    }
  });
}

/** code-server forks plain Node, which would hide what goes wrong only in Electron. */
function asOnDesktop(extensions: string) {
  for (const name of existsSync(extensions)
    ? readdirSync(extensions).filter((name) => name.startsWith("belay."))
    : []) {
    const server = join(extensions, name, "dist/belay.js");
    const preload = `"use strict"; require(${JSON.stringify(resolve("test/support/electron.cjs"))});`;
    writeFileSync(server, readFileSync(server, "utf8").replace(/^#!.*/, preload));
  }
}
