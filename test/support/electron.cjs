// Makes Node look as desktop VS Code's Electron does to a process that an extension forks. A V8 whose flags are frozen
// ends the process when one is set, and Electron's takes no code that Node's has cached.
process.versions.electron = "39.0.0";
require("node:v8").setFlagsFromString = () => process.abort();
require("node:vm").Script = class extends require("node:vm").Script {
  constructor(code, options) {
    if (options?.cachedData) process.abort();
    super(code, options);
  }
};
