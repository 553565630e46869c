#pragma once

// What both of your files need goes here.
