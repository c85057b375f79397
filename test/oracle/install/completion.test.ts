import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { BELAY, project } from "../../cli/belay.ts";
import { until } from "../../lab/shell.ts";
import { debianPackages } from "../../support/packages.ts";

test.each([
  ["bash --norc", 'eval "$(belay completion bash)"'],
  ["zsh -f", 'autoload -U compinit; compinit -uD; eval "$(belay completion zsh)"'],
  ["fish --no-config", "belay completion fish | source"],
])("Tab completes commands, flags, their values and files in %s", async (shell, setUp) => {
  debianPackages("zsh", "fish", "tmux");
  const { root, run, path } = project({ "bin/.keep": "", "webserver.sls": "" });
  symlinkSync(BELAY, path("bin/belay"));
  const env = { PATH: `${path("bin")}:${process.env.PATH}`, HOME: root, HISTFILE: "" };
  const tmux = (...args) => run("tmux", ["-S", path("tmux"), ...args], { env }).stdout;
  const type = async (keys, shown) => {
    tmux("send-keys", "--", ...keys);
    await until(`"${shown}" shows`, async () => tmux("capture-pane", "-p").includes(shown), { timeout: 60 });
  };
  tmux("new-session", "-d", "-x", "200", ...shell.split(" "));
  try {
    await type([`${setUp}; expr 1000 + 1`, "Enter"], "1001");
    await type(["belay ch", "Tab"], "belay check");
    await type(["--for", "Tab"], "belay check --format");
    await type(["sa", "Tab"], "belay check --format sarif");
    await type(["webs", "Tab"], "webserver.sls");
    expect(tmux("capture-pane", "-p")).toContain("belay check --format sarif webserver.sls");
  } finally {
    tmux("kill-server");
  }
});
