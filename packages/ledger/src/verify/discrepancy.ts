/** Something in the stores that Annals didn't leave that way. */
export interface Discrepancy {
  /** The first five are of one row. */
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
  /** The UUID of the row, batch or entry, if it is about one. */
  id: string | null;
  sentence: string;
}
