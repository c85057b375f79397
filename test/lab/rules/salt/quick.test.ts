import { testQuickScenarios } from "../harness/quick.ts";
import { scenarios as restarts } from "./restarts.scenarios.ts";
import { scenarios as upgrades } from "./upgrades.scenarios.ts";

testQuickScenarios([...restarts, ...upgrades]);
