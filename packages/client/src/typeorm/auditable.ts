import type { EntityMetadata } from 'typeorm';

export interface AuditableOptions {
  /** Properties that are left out. A change to these alone is no event. */
  ignore?: readonly string[];
  /** Properties whose values are shown as `***`. */
  sensitive?: readonly string[];
}

export type Column = EntityMetadata['columns'][number];

/** How one entity is audited. */
export interface Plan {
  columns: Column[];
  sensitive: Set<string>;
}

const marked = new WeakMap<object, AuditableOptions>();
const plans = new WeakMap<EntityMetadata, Plan | null>();

/** Has `AuditSubscriber` record each insert, update and removal of this entity and of its subclasses. */
export function Auditable(options: AuditableOptions = {}): (entity: object) => void {
  return (entity) => void marked.set(entity, options);
}

/** A name takes in all the columns of an embedded object or a relation. */
const covers = (name: string, { propertyPath, relationMetadata }: Column): boolean =>
  `${propertyPath}.`.startsWith(`${name}.`) || relationMetadata?.propertyPath === name;

function makePlan({ inheritanceTree, columns, name: entity }: EntityMetadata): Plan | null {
  const marks = inheritanceTree.flatMap((ancestor) => marked.get(ancestor) ?? []);
  if (marks.length === 0) return null;
  const named = (option: keyof AuditableOptions): Column[] =>
    marks
      .flatMap((mark) => mark[option] ?? [])
      .flatMap((name) => {
        const covered = columns.filter((column) => covers(name, column));
        // A misspelt name would put the secret in the log.
        if (covered.length === 0)
          throw new Error(`@Auditable on ${entity} has "${name}" in ${option}, which is no column`);
        return covered;
      });
  const ignored = named('ignore');
  return {
    columns: columns.filter((column) => !column.isVirtualProperty && !ignored.includes(column)),
    sensitive: new Set(named('sensitive').map(({ propertyPath }) => propertyPath)),
  };
}

/** `null` for an entity that isn't audited. */
export function planFor(metadata: EntityMetadata): Plan | null {
  if (!plans.has(metadata)) plans.set(metadata, makePlan(metadata));
  return plans.get(metadata) ?? null;
}
