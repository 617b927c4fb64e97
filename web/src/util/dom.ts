// Helpers for the event handlers of `<input>` and `<select>` elements.

export const inputValue = (event: Event): string => (event.target as HTMLInputElement).value;
export const selectedIndex = (event: Event): number => (event.target as HTMLSelectElement).selectedIndex;
export const selectAll = (event: Event): void => (event.target as HTMLInputElement).select();
