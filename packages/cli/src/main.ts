#!/usr/bin/env -S node --max-semi-space-size=16
// Without that flag, which V8 reads only at its start, any steady work holds 85 MB more.
import { setFlagsFromString } from 'node:v8';
import { exitAfter } from './process.ts';
import { program } from './program.ts';

// On a large machine, V8 would let the heap grow to four times what is in use before it collects.
setFlagsFromString('--heap-growing-percent=150');

await exitAfter(() => program.parseAsync());
