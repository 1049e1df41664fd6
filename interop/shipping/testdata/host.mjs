// Prints the command that a host runs for an unpacked bundle, as mcpb's own
// library works it out, in the form of a host's file.
import { readFileSync } from "node:fs";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";

const [extensionPath, answers] = process.argv.slice(2);
const manifest = JSON.parse(readFileSync(`${extensionPath}/manifest.json`, "utf8"));
const userConfig = JSON.parse(answers);
const server = await getMcpConfigForManifest({ manifest, extensionPath, userConfig, systemDirs: {}, pathSeparator: "/" });
console.log(JSON.stringify({ mcpServers: { notes: server } }));
