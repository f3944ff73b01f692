import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

for await (const path of createInterface({ input: process.stdin })) {
  const data = readFileSync(path);
  const isCubin = data.toString("latin1", 0, 4) === "\x7fELF" && data[18] === 190;
  const cubin = { kind: "cubin", cubin: { abi: data[8] } };
  console.log(JSON.stringify(isCubin ? { objects: [cubin] } : { refused: "not a cubin" }));
}
