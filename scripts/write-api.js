import { writeFileSync } from 'node:fs';
import { apiReports } from './api/reports.js';

for (const { file, text } of await apiReports()) writeFileSync(file, text);
