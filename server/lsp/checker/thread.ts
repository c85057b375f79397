import { type MessagePort, workerData } from "node:worker_threads";
import { Checker } from "./checker.ts";

new Checker(workerData as MessagePort);
