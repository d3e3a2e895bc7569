import type { EntityMetadata } from 'typeorm';

/**
 * The options of `@Auditable`. A name may be that of a column's property, an embedded object or a relation.
 * `AuditSubscriber.attach` throws if a name matches no column.
 */
export interface AuditableOptions {
  /** Properties to leave out of the log. An update that changes only these makes no row. */
  ignore?: readonly string[];
  /**
   * Properties whose values are recorded as `***`. This applies only to the entity's own rows. To hide a property in a
   * request's body or an event's payload too, name it in `redactKeys`.
   */
  sensitive?: readonly string[];
}

export type EntityColumn = EntityMetadata['columns'][number];

/** Says which columns of an entity are recorded, and which of those are masked. */
export interface AuditPlan {
  columns: EntityColumn[];
  sensitive: Set<string>;
}

const optionsByEntity = new WeakMap<object, AuditableOptions>();
const plans = new WeakMap<EntityMetadata, AuditPlan | null>();

/**
 * Marks a TypeORM entity and its subclasses as audited. Once `AuditSubscriber.attach` has been called, each insert,
 * update and removal gives a row, such as `employees.updated`.
 */
export function Auditable(options: AuditableOptions = {}): (entity: object) => void {
  return (entity) => void optionsByEntity.set(entity, options);
}

/** The name of an embedded object or a relation covers all of its columns. */
const covers = (name: string, { propertyPath, relationMetadata }: EntityColumn): boolean =>
  `${propertyPath}.`.startsWith(`${name}.`) || relationMetadata?.propertyPath === name;

function buildAuditPlan({ inheritanceTree, columns, name: entity }: EntityMetadata): AuditPlan | null {
  const optionSets = inheritanceTree.flatMap((ancestor) => optionsByEntity.get(ancestor) ?? []);
  if (optionSets.length === 0) return null;
  const findColumns = (option: keyof AuditableOptions): EntityColumn[] =>
    optionSets
      .flatMap((options) => options[option] ?? [])
      .flatMap((name) => {
        const covered = columns.filter((column) => covers(name, column));
        // A misspelt name would put the secret in the log.
        if (covered.length === 0)
          throw new Error(
            `@Auditable on ${entity} has "${name}" in ${option}, which matches no column. Check its spelling`,
          );
        return covered;
      });
  const ignored = findColumns('ignore');
  return {
    columns: columns.filter((column) => !column.isVirtualProperty && !ignored.includes(column)),
    sensitive: new Set(findColumns('sensitive').map(({ propertyPath }) => propertyPath)),
  };
}

/** Returns `null` for an entity that isn't audited. */
export function findAuditPlan(metadata: EntityMetadata): AuditPlan | null {
  if (!plans.has(metadata)) plans.set(metadata, buildAuditPlan(metadata));
  return plans.get(metadata) ?? null;
}
