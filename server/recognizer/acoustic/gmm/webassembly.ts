import { compile } from 'watr';

const PAGE_BYTES = 65_536;

/** Compiles one function, given in WebAssembly's text format as its parameters, locals and body, with a memory. */
export function compileKernel(functionText: string, memoryBytes: number) {
  const pageCount = Math.ceil(memoryBytes / PAGE_BYTES);
  const code = compile(`(module (memory (export "memory") ${pageCount}) (func (export "run") ${functionText}))`);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(code)));
  return { memory: (exports.memory as WebAssembly.Memory).buffer, run: exports.run as (argument: number) => void };
}

/** Unrolls a loop whose length the model decides. */
export function times(count: number, text: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => text(index)).join('\n');
}
