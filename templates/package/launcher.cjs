#!/usr/bin/env node
// Runs the server's binary, which npm has installed as an optional dependency.
"use strict";

const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const tty = require("node:tty");

/** @type {{name: string, bin: Record<string, string>, optionalDependencies: Record<string, string>}} */
const pkg = JSON.parse(fs.readFileSync(path.join(__dirname, "package.json"), "utf8"));
const windows = process.platform === "win32";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  fs.writeSync(2, `${pkg.name}: ${message}\n`);
  process.exit(1);
}

/** @returns {string} the path of this platform's binary */
function find() {
  const platform = `${process.platform}-${process.arch}`;
  const dependency = `${pkg.name}-${platform}`;
  if (!(dependency in pkg.optionalDependencies)) {
    const others = Object.keys(pkg.optionalDependencies).map((name) => name.slice(pkg.name.length + 1));
    fail(`there is no binary for ${platform}, only for ${others.join(", ")}`);
  }
  try {
    return require.resolve(`${dependency}/bin/${Object.keys(pkg.bin)[0]}${windows ? ".exe" : ""}`);
  } catch {
    fail(`the package ${dependency} is missing; install again, without --omit=optional`);
  }
}

const binary = find();
const args = process.argv.slice(2);

// From Node 22.15 the server can take this process's place, and so its signals.
if (!windows && process.execve) {
  try {
    fs.accessSync(binary, fs.constants.X_OK); // as execve aborts when it fails
  } catch {
    fail(`${binary} is not executable`);
  }
  process.execve(binary, [binary, ...args], process.env);
}

const server = spawn(binary, args, { stdio: "inherit" });
// A terminal interrupts the server itself, and a second signal would cut its draining short.
const atTerminal = windows || tty.isatty(0) || tty.isatty(2);
process.on("SIGINT", () => atTerminal || server.kill("SIGINT"));
process.on("SIGTERM", () => server.kill("SIGTERM"));
process.on("SIGHUP", () => server.kill(windows ? "SIGTERM" : "SIGHUP"));
server.on("error", (error) => fail(error.message));
server.on("exit", (code, signal) => process.exit(signal ? 128 + os.constants.signals[signal] : code));
