import { writeFileSync } from 'node:fs';
import { apiReport, REPORT_FILE } from './api-report.js';

writeFileSync(REPORT_FILE, apiReport());
