// Treats a double click, or an Enter key that is held down, as one press. The repeat could otherwise submit a form
// again, confirm a warning that the first press brought up, or hit a button that was behind a dialog which has just
// closed.

const ACTION_BUTTON = 'button.button:not([aria-pressed], [aria-expanded])';

function ignore(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

const isWithin = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

export function ignoreRepeatedPresses(): void {
  window.addEventListener(
    'click',
    (event) => event.detail > 1 && isWithin(event, ACTION_BUTTON) && ignore(event),
    true,
  );
  window.addEventListener(
    'keydown',
    (event) => event.repeat && event.key === 'Enter' && isWithin(event, 'button, input') && ignore(event),
    true,
  );
}
