levels:
  Arena:
    North: {fragments: [Beacon], at: [-16, -31, 0]}
    Centre: {fragments: [Beacon], at: [0, 0, 0]}
    South: {fragments: [Beacon], at: [16, 31, 0]}
