#!/usr/bin/env node
import { Command } from "commander";

const program = new Command("belay");
await program.parseAsync();
