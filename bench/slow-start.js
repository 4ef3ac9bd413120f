// Loaded with --import, it holds a server back until its process is 100 ms old.
import { setTimeout as sleep } from 'node:timers/promises';

await sleep(Math.max(0, 100 - performance.now()));
