import type { Samples } from "../support/sample.ts";

export const samples: Samples = {
  "a command that is nested too deeply to be read (no fix)": `
    act:
      cmd.run:
        - name: echo ${"$(echo ".repeat(300)}${")".repeat(300)}  # info: which is Belay's limit`,
};
