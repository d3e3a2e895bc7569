import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
// This is an older TypeScript than the one that builds Annals, because that one has no stable compiler API.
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

/**
 * The words for a fact depend on who creates the value: the user's program (`in`), the package (`out`), or `either`,
 * as with a type that is exported by itself.
 */
const WORDS = {
  in: { kind: 'takes', literal: 'takes', opposite: 'out' },
  out: { kind: 'may be', literal: 'gives', opposite: 'in' },
  either: { kind: 'can be', literal: 'can be', opposite: 'either' },
};

/** Expanding these types at every use would flood the snapshot, so they are expanded only under their own names. */
const JSON_TYPES = ['Json', 'JsonObject', 'ExactNumber'];

const isForeign = (symbol) =>
  symbol?.declarations?.every((declaration) => declaration.getSourceFile().fileName.includes('/node_modules/'));

const getTypeName = (type) =>
  type.isIntersection()
    ? type.types.map(getTypeName).join(' and ')
    : ((type.aliasSymbol ?? type.symbol)?.name ?? 'object');

function isPublic({ name, valueDeclaration }) {
  const flags = valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : 0;
  return !/^(#|__@|prototype$)/.test(name) && !(flags & ModifierFlags.Private);
}

/** Records the structure of types to any depth. Renaming or recomposing a type therefore changes nothing in the surface. */
class Walker {
  surface = new Surface();
  #checker;
  #typesInProgress = new Set();

  constructor(checker) {
    this.#checker = checker;
  }

  type(subject, type, direction) {
    this.surface.add(subject);
    if (this.#isJson(subject, type))
      return void this.surface.add(subject, `${WORDS[direction].kind} ${getTypeName(type)}`);
    for (const branch of type.isUnion() ? type.types : [type]) {
      if (this.#typesInProgress.has(branch)) continue;
      this.#typesInProgress.add(branch);
      this.#branch(subject, branch, direction);
      this.#typesInProgress.delete(branch);
    }
    if (direction !== 'in') return;
    const objects = (type.isUnion() ? type.types : [type]).filter((branch) => this.#isOwnObject(branch));
    const [first = [], ...others] = objects.map((object) =>
      this.#listMembers(object).flatMap(({ name, flags }) => (flags & SymbolFlags.Optional ? [] : [name])),
    );
    for (const name of first)
      this.surface.add(subject, others.every((names) => names.includes(name)) && `needs .${name}`);
  }

  #isJson(subject, type) {
    return JSON_TYPES.includes(getTypeName(type)) && subject.replace(' new()', '') !== getTypeName(type);
  }

  #isOwnObject(type) {
    if (type.isIntersection()) return type.types.every((part) => this.#isOwnObject(part));
    if (!(type.flags & TypeFlags.Object) || this.#checker.isTupleType(type)) return false;
    // Mapped types such as Omit are declared in TypeScript's library, but their members are ours.
    return Boolean(type.objectFlags & ts.ObjectFlags.Mapped) || !isForeign(type.symbol);
  }

  #listMembers(type) {
    // What a class inherits from Error, say, is not ours to promise.
    const isInherited = (member) => isForeign(member) && !(member.flags & SymbolFlags.Transient);
    return this.#checker.getPropertiesOfType(type).filter((member) => isPublic(member) && !isInherited(member));
  }

  #branch(subject, type, direction) {
    const [checker, words] = [this.#checker, WORDS[direction]];
    if (type.isLiteral()) {
      const base = direction === 'out' && `may be ${typeof type.value}`;
      this.surface.add(subject, `${words.literal} ${JSON.stringify(type.value)}`, base);
    } else if (type.flags & TypeFlags.TypeParameter) {
      this.surface.add(subject, `${words.kind} generic`);
    } else if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) {
      const name = type.flags & TypeFlags.BooleanLiteral ? 'boolean' : checker.typeToString(type);
      this.surface.add(subject, `${words.kind} ${name.replaceAll(' | ', ' or ')}`);
    } else if (this.#isOwnObject(type) && !this.#isJson(subject, type)) {
      this.#object(subject, type, direction);
    } else {
      const isList = checker.isArrayType(type) || checker.isTupleType(type);
      this.surface.add(subject, `${words.kind} ${isList ? 'list' : getTypeName(type)}`);
      const isWrapper = /^(Promise|(Async)?(Generator|Iterable))/.test(type.symbol?.name);
      const elementType = isList ? type.getNumberIndexType() : isWrapper && checker.getTypeArguments(type)[0];
      if (elementType) this.type(`${subject}${isList ? '[]' : '<>'}`, elementType, direction);
    }
  }

  #object(subject, type, direction) {
    const { kind, opposite } = WORDS[direction];
    const signatures = [
      ...type.getCallSignatures().map((signature) => [`${subject}()`, signature]),
      ...type.getConstructSignatures().map((signature) => [`${subject} new()`, signature]),
    ];
    this.surface.add(subject, `${kind} ${signatures.length > 0 ? 'function' : 'object'}`);
    for (const [call, signature] of signatures) {
      for (const [at, parameter] of signature.parameters.entries()) {
        this.surface.add(call, direction === 'out' && at < signature.minArgumentCount && `needs argument ${at + 1}`);
        this.type(`${call} argument ${at + 1}`, this.#checker.getTypeOfSymbol(parameter), opposite);
      }
      this.type(call, signature.getReturnType(), direction);
    }
    for (const member of this.#listMembers(type))
      this.type(`${subject}.${member.name}`, this.#checker.getTypeOfSymbol(member), direction);
    const indexed = type.getStringIndexType();
    if (indexed) this.type(`${subject}.*`, indexed, direction);
  }
}

/** Builds the surface of the package in `folder`: what each entry point exports, and the shape of each export. */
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
