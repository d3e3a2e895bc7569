import { readFile } from 'node:fs/promises';

/** Linux reports CPU time in hundredths of a second, whatever its own timer. */
const TICKS_PER_SECOND = 100;

/** Returns the CPU time that a running process has used in all its threads, without its children. It needs Linux. */
export async function readCpuSeconds(pid: number): Promise<number> {
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
  // The fields follow the program's name, which may hold spaces. The 12th and 13th are user and system time.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
}

/** Returns the CPU time of a process together with its running children, such as the embedded stores. */
export async function readCpuSecondsWithChildren(pid: number): Promise<number> {
  const children = (await readFile(`/proc/${pid}/task/${pid}/children`, 'utf8')).match(/\d+/g) ?? [];
  let seconds = await readCpuSeconds(pid);
  for (const child of children) seconds += await readCpuSecondsWithChildren(Number(child));
  return seconds;
}
