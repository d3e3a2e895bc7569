import { Asterisk, Eye, Minus, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Row } from '../api/types.ts';

const ACTION_ICONS = {
  create: [Plus, 'good'],
  read: [Eye, 'plain'],
  update: [Pencil, 'info'],
  delete: [Minus, 'bad'],
  other: [Asterisk, 'plain'],
} as const;

export function ActionIcon({ action }: Pick<Row, 'action'>): ReactNode {
  const [Icon, tone] = ACTION_ICONS[action];
  return (
    <span className={`action-icon ${tone}`} title={action}>
      <Icon />
    </span>
  );
}
