import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
// The version that builds Annals has no stable API.
import ts from 'typescript';
import { Surface } from './surface.fixture.ts';

const { ModifierFlags, SymbolFlags, TypeFlags } = ts;

const OPTIONS = {
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ESNext,
  lib: ['lib.esnext.d.ts'],
  types: ['node'],
  strict: true,
};

/** Who makes a value: the program (`in`), the package (`out`), or either, as with a type that is exported by itself. */
const WORDS = {
  in: { kind: 'takes', literal: 'takes', opposite: 'out' },
  out: { kind: 'may be', literal: 'gives', opposite: 'in' },
  either: { kind: 'can be', literal: 'can be', opposite: 'either' },
};

/** These would fill the snapshot, so they are spelt out only under their own names. */
const JSON_TYPES = ['Json', 'JsonObject', 'ExactNumber'];

const isForeign = (symbol) =>
  symbol?.declarations?.every((declaration) => declaration.getSourceFile().fileName.includes('/node_modules/'));

const nameOf = (type) =>
  type.isIntersection() ? type.types.map(nameOf).join(' and ') : ((type.aliasSymbol ?? type.symbol)?.name ?? 'object');

function isPublic({ name, valueDeclaration }) {
  const flags = valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : 0;
  return !/^(#|__@|prototype$)/.test(name) && !(flags & ModifierFlags.Private);
}

/** Walks types to any depth, and so sees what a program sees, whatever they are named or built from. */
class Walker {
  surface = new Surface();
  #checker;
  #trail = new Set();

  constructor(checker) {
    this.#checker = checker;
  }

  type(subject, type, way) {
    this.surface.add(subject);
    if (this.#isJson(subject, type)) return void this.surface.add(subject, `${WORDS[way].kind} ${nameOf(type)}`);
    for (const branch of type.isUnion() ? type.types : [type]) {
      if (this.#trail.has(branch)) continue;
      this.#trail.add(branch);
      this.#branch(subject, branch, way);
      this.#trail.delete(branch);
    }
    if (way !== 'in') return;
    const objects = (type.isUnion() ? type.types : [type]).filter((branch) => this.#isOwnObject(branch));
    const [first = [], ...others] = objects.map((object) =>
      this.#membersOf(object).flatMap(({ name, flags }) => (flags & SymbolFlags.Optional ? [] : [name])),
    );
    for (const name of first)
      this.surface.add(subject, others.every((names) => names.includes(name)) && `needs .${name}`);
  }

  #isJson(subject, type) {
    return JSON_TYPES.includes(nameOf(type)) && subject.replace(' new()', '') !== nameOf(type);
  }

  #isOwnObject(type) {
    if (type.isIntersection()) return type.types.every((part) => this.#isOwnObject(part));
    if (!(type.flags & TypeFlags.Object) || this.#checker.isTupleType(type)) return false;
    // Omit and its like are declared elsewhere, and have our members.
    return Boolean(type.objectFlags & ts.ObjectFlags.Mapped) || !isForeign(type.symbol);
  }

  #membersOf(type) {
    // What a class inherits from Error, say, is not ours to promise.
    const isInherited = (member) => isForeign(member) && !(member.flags & SymbolFlags.Transient);
    return this.#checker.getPropertiesOfType(type).filter((member) => isPublic(member) && !isInherited(member));
  }

  #branch(subject, type, way) {
    const [checker, words] = [this.#checker, WORDS[way]];
    if (type.isLiteral()) {
      const base = way === 'out' && `may be ${typeof type.value}`;
      this.surface.add(subject, `${words.literal} ${JSON.stringify(type.value)}`, base);
    } else if (type.flags & TypeFlags.TypeParameter) {
      this.surface.add(subject, `${words.kind} generic`);
    } else if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) {
      const name = type.flags & TypeFlags.BooleanLiteral ? 'boolean' : checker.typeToString(type);
      this.surface.add(subject, `${words.kind} ${name.replaceAll(' | ', ' or ')}`);
    } else if (this.#isOwnObject(type) && !this.#isJson(subject, type)) {
      this.#object(subject, type, way);
    } else {
      const isList = checker.isArrayType(type) || checker.isTupleType(type);
      this.surface.add(subject, `${words.kind} ${isList ? 'list' : nameOf(type)}`);
      const isWrapper = /^(Promise|(Async)?(Generator|Iterable))/.test(type.symbol?.name);
      const held = isList ? type.getNumberIndexType() : isWrapper && checker.getTypeArguments(type)[0];
      if (held) this.type(`${subject}${isList ? '[]' : '<>'}`, held, way);
    }
  }

  #object(subject, type, way) {
    const { kind, opposite } = WORDS[way];
    const signatures = [
      ...type.getCallSignatures().map((signature) => [`${subject}()`, signature]),
      ...type.getConstructSignatures().map((signature) => [`${subject} new()`, signature]),
    ];
    this.surface.add(subject, `${kind} ${signatures.length > 0 ? 'function' : 'object'}`);
    for (const [call, signature] of signatures) {
      for (const [at, parameter] of signature.parameters.entries()) {
        this.surface.add(call, way === 'out' && at < signature.minArgumentCount && `needs argument ${at + 1}`);
        this.type(`${call} argument ${at + 1}`, this.#checker.getTypeOfSymbol(parameter), opposite);
      }
      this.type(call, signature.getReturnType(), way);
    }
    for (const member of this.#membersOf(type))
      this.type(`${subject}.${member.name}`, this.#checker.getTypeOfSymbol(member), way);
    const indexed = type.getStringIndexType();
    if (indexed) this.type(`${subject}.*`, indexed, way);
  }
}

/** Of the package in this folder: what each entry point exports, and the shape of each export. */
export function clientSurface(folder, options = {}) {
  const { name, exports } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const entries = Object.keys(exports).flatMap((path) => {
    const entry = name + path.slice(1);
    const { resolvedModule } = ts.resolveModuleName(entry, join(folder, 'index.ts'), OPTIONS, ts.sys);
    assert.ok(resolvedModule || path.endsWith('.json'), `${entry} leads to no file`);
    return resolvedModule ? [[entry, resolvedModule.resolvedFileName]] : [];
  });
  const host = { ...ts.createCompilerHost(OPTIONS), jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    { ...OPTIONS, ...options },
    host,
  );
  const checker = program.getTypeChecker();
  const walker = new Walker(checker);
  for (const [entry, file] of entries) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file));
    const values = new Set(checker.getPropertiesOfType(checker.getTypeOfSymbol(module)).map((value) => value.name));
    for (const exported of checker.getExportsOfModule(module)) {
      const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const [isValue, isType] = [values.has(exported.name), symbol.flags & SymbolFlags.Type];
      walker.surface.add(`${entry} ${exported.name}`, isValue && 'is a value', isType && 'is a type');
      if (isValue) walker.type(exported.name, checker.getTypeOfSymbol(symbol), 'out');
      else if (isType) walker.type(exported.name, checker.getDeclaredTypeOfSymbol(symbol), 'either');
    }
  }
  return walker.surface;
}
