// Loaded into a program with --import. Each SIGUSR2 sets its wall clock back by an hour.
const realNow = Date.now;
let behind = 0;
Date.now = () => realNow() - behind;
process.on('SIGUSR2', () => (behind += 3_600_000));
