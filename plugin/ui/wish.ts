import type { DialogName } from './room-dialogs.tsx';

/** What a command, a notice or another component asks the view to show. */
export interface Wish {
  /** A channel's id, or `<channel id>/<thread id>`. */
  conversation?: string;
  /** A message of that conversation. */
  message?: string;
  dialog?: DialogName;
  /** The words that a dialog's search starts with. */
  query?: string;
}
