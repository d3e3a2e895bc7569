/** A difference between what the stores hold and what Annals wrote. `annals verify --json` prints these as they are. */
export interface Discrepancy {
  /** The first five kinds are about one row. */
  kind:
    | 'missing'
    | 'altered'
    | 'inserted'
    | 'forged'
    | 'returned'
    | 'batch'
    | 'entry'
    | 'removal'
    | 'checkpoint'
    | 'rollback';
  /** The UUID of the row, batch or entry, or `null` if the discrepancy isn't about a single one. */
  id: string | null;
  sentence: string;
}
