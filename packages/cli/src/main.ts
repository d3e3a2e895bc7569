#!/usr/bin/env -S node --max-semi-space-size=16
// The flag above limits V8's young generation. Without it, a process under steady load uses 85 MB more. V8 reads the
// flag only at start-up, so it can't be set in code like the one below.
import { setFlagsFromString } from 'node:v8';
import { exitAfter } from './process.ts';
import { program } from './program.ts';

// On a large machine, V8 would let the heap grow to four times its live size before it collects garbage.
setFlagsFromString('--heap-growing-percent=150');

await exitAfter(() => program.parseAsync());
