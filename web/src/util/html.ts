// The type of what a view returns.

import type { nothing, TemplateResult } from "lit-html";

export type Html = TemplateResult | typeof nothing;
